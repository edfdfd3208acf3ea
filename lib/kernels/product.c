/* Matrix products. Unlike the BLAS these start no threads, pack nothing and take any strides,
 * which suits the thin products that the solvers run on the library's own threads. */
#include "kernels/simd.h"

enum {
    TILE_ROWS = WIDTH == 8 ? 8 : 4, /* with TILE_VECTORS, as many sums as fit in the registers */
    TILE_VECTORS = WIDTH == 2 ? 2 : 3,
    ROW_VECTORS = 8, /* independent sums that hide the latency of a single row's */
    PRECISE_ROWS = WIDTH == 8 ? 8 : 4,
    DEPTH_BLOCK = 256,
    PRECISE_DEPTH_BLOCK = 32, /* the low parts' own rounding grows with the length of a sum */
    PANEL_DOUBLES = 32768     /* of B, to stay in the second-level cache */
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

typedef struct place {
    size_t row, column, first, last; /* first and last bound the depth */
} place;

/* Rows past the end repeat the last one, and are not stored. */
INLINE ptrdiff_t row_offset(const rf_product *p, size_t row)
{
    return (ptrdiff_t)smaller(row, p->rows - 1) * p->a.row;
}

INLINE void tile(const rf_product *p, place at, const int rows, const int vectors)
{
    vector sum[TILE_ROWS][ROW_VECTORS];
    const double *a[TILE_ROWS];
    const size_t stored = smaller((size_t)rows, p->rows - at.row);
    double *c = p->c.hi + at.row * p->c.stride + at.column;
    UNROLL
    for (int r = 0; r < rows; r++) {
        a[r] = p->a.hi + row_offset(p, at.row + (size_t)r);
        UNROLL
        for (int v = 0; v < vectors; v++) {
            sum[r][v] = splat(0.0);
            __builtin_prefetch(c + smaller((size_t)r, stored - 1) * p->c.stride + (size_t)v * WIDTH,
                               1);
        }
    }
    const ptrdiff_t step = p->a.step;
    const size_t stride = p->b.stride;
    const double *b = p->b.hi + at.column;
    /* A scan reads A once, from memory, so a later tile's rows are asked for meanwhile. The address
     * may lie past the end of A, which is why it is not a pointer. */
    const ptrdiff_t later = step == 1 ? TILE_ROWS * p->a.row : p->a.row * 2 * RF_LANES;
    const uintptr_t ahead = (uintptr_t)a[0] + (uintptr_t)later * sizeof(double);
    const uintptr_t pace = (uintptr_t)(step == 1 ? TILE_ROWS : step) * sizeof(double);
    for (size_t k = at.first; k < at.last; k++) {
        if (rows > 1)
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            __builtin_prefetch((const void *)(ahead + k * pace), 0, 2);
        UNROLL
        for (int r = 0; r < rows; r++) {
            const vector left = splat(a[r][(ptrdiff_t)k * step]);
            UNROLL
            for (int v = 0; v < vectors; v++)
                sum[r][v] = multiply_add(left, load(b + k * stride + (size_t)v * WIDTH), sum[r][v]);
        }
    }
    const vector sign = splat(p->sign);
    const size_t c_stride = p->c.stride;
    UNROLL
    for (int r = 0; r < rows; r++) {
        if ((size_t)r >= stored)
            break;
        UNROLL
        for (int v = 0; v < vectors; v++) {
            double *out = c + (size_t)r * c_stride + (size_t)v * WIDTH;
            store(out, multiply_add(sign, sum[r][v], load(out)));
        }
    }
}

/* Each shape is a function of its own, so that its inner loop gets all the registers. */
#define DEFINE_TILE(name, rows, vectors)                                             \
    static __attribute__((noinline)) void name(const rf_product *p, const place *at) \
    {                                                                                \
        tile(p, *at, rows, vectors);                                                 \
    }

DEFINE_TILE(full_tile, TILE_ROWS, TILE_VECTORS)
DEFINE_TILE(double_tile, TILE_ROWS, 2)
DEFINE_TILE(single_tile, TILE_ROWS, 1)
DEFINE_TILE(long_row, 1, ROW_VECTORS)
DEFINE_TILE(half_row, 1, ROW_VECTORS / 2)
DEFINE_TILE(double_row, 1, 2)
DEFINE_TILE(single_row, 1, 1)

static void sweep_tiles(const rf_product *p, place at, size_t end)
{
    /* Two double tiles run faster than a full one and a single one. */
    for (; at.column + (size_t)TILE_VECTORS * WIDTH <= end && end - at.column != (size_t)4 * WIDTH;
         at.column += (size_t)TILE_VECTORS * WIDTH)
        full_tile(p, &at);
    for (; at.column + (size_t)2 * WIDTH <= end; at.column += (size_t)2 * WIDTH)
        double_tile(p, &at);
    if (at.column < end)
        single_tile(p, &at);
}

static void sweep_row(const rf_product *p, place at, size_t end)
{
    for (; at.column + (size_t)ROW_VECTORS * WIDTH <= end; at.column += (size_t)ROW_VECTORS * WIDTH)
        long_row(p, &at);
    for (; at.column + (size_t)4 * WIDTH <= end; at.column += (size_t)4 * WIDTH)
        half_row(p, &at);
    for (; at.column + (size_t)2 * WIDTH <= end; at.column += (size_t)2 * WIDTH)
        double_row(p, &at);
    if (at.column < end)
        single_row(p, &at);
}

static size_t whole_vectors(size_t count)
{
    return (count + WIDTH - 1) / WIDTH * WIDTH;
}

/* Where the wanted columns end for the rows before `row_end`. */
static size_t column_end(const rf_product *p, size_t row_end)
{
    return whole_vectors(p->lower ? smaller(row_end, p->columns) : p->columns);
}

static void multiply_panel(const rf_product *p, place at, size_t panel_end)
{
    while (at.row < p->rows) {
        const size_t rows = p->rows - at.row > TILE_ROWS / 4 ? TILE_ROWS : 1;
        const size_t end = smaller(panel_end, column_end(p, at.row + rows));
        if (rows == 1)
            sweep_row(p, at, end);
        else
            sweep_tiles(p, at, end);
        at.row += rows;
    }
}

void VARIANT(rf_product)(const rf_product *p)
{
    if (p->depth == 0)
        return;
    const size_t columns = whole_vectors(p->columns), tile_width = (size_t)TILE_VECTORS * WIDTH;
    if (p->depth <= DEPTH_BLOCK && p->depth * columns <= PANEL_DOUBLES) {
        multiply_panel(p, (place){0, 0, 0, p->depth}, columns);
        return;
    }
    /* A narrow B can be deep, and then each row of A is read in one run. */
    const size_t deepest = p->a.step == 1 && PANEL_DOUBLES / columns > DEPTH_BLOCK
                               ? PANEL_DOUBLES / columns
                               : DEPTH_BLOCK;
    const size_t blocks = (p->depth + deepest - 1) / deepest,
                 depth = (p->depth + blocks - 1) / blocks;
    const size_t panel = (PANEL_DOUBLES / depth / tile_width + 1) * tile_width;
    for (size_t k = 0; k < p->depth; k += depth)
        for (size_t j = 0; j < columns; j += panel) {
            const size_t first_row = p->lower ? j / TILE_ROWS * TILE_ROWS : 0;
            multiply_panel(p, (place){first_row, j, k, smaller(k + depth, p->depth)}, j + panel);
        }
}

INLINE void precise_tile(const rf_product *p, place at, const int rows)
{
    pair sum[PRECISE_ROWS];
    ptrdiff_t offset[PRECISE_ROWS];
    UNROLL
    for (int r = 0; r < rows; r++) {
        sum[r] = (pair){splat(0.0), splat(0.0)};
        offset[r] = row_offset(p, at.row + (size_t)r);
    }
    for (size_t k = at.first; k < at.last; k++) {
        const size_t b_at = k * p->b.stride + at.column;
        const pair right = {load(p->b.hi + b_at), load(p->b.lo + b_at)};
        UNROLL
        for (int r = 0; r < rows; r++) {
            const ptrdiff_t a_at = offset[r] + (ptrdiff_t)k * p->a.step;
            const pair left = {splat(p->a.hi[a_at]), splat(p->a.lo[a_at])};
            sum[r] = pair_add(sum[r], pair_multiply(left, right));
        }
    }
    const rf_vec c = {p->c.hi, p->c.lo};
    UNROLL
    for (int r = 0; r < rows; r++) {
        if (at.row + (size_t)r >= p->rows)
            break;
        const size_t c_at = (at.row + (size_t)r) * p->c.stride + at.column;
        const pair term = {sum[r].hi * p->sign, sum[r].lo * p->sign};
        store_pair(c, c_at, pair_add(load_pair(c, c_at), term));
    }
}

void VARIANT(rf_precise_product)(const rf_product *p)
{
    for (size_t k = 0; k < p->depth; k += PRECISE_DEPTH_BLOCK) {
        place at = {0, 0, k, smaller(k + PRECISE_DEPTH_BLOCK, p->depth)};
        while (at.row < p->rows) {
            const size_t rows = p->rows - at.row > PRECISE_ROWS / 2 ? PRECISE_ROWS : 1;
            const size_t end = column_end(p, at.row + rows);
            for (at.column = 0; at.column < end; at.column += WIDTH) {
                if (rows == 1)
                    precise_tile(p, at, 1);
                else
                    precise_tile(p, at, PRECISE_ROWS);
            }
            at.row += rows;
        }
    }
}

/* Reads each element below the diagonal once, for both of the places where it stands. */
void VARIANT(rf_symmetric_apply)(rf_mat a, const double *x, double *y, size_t size)
{
    vector lane;
    UNROLL
    for (int r = 0; r < WIDTH; r++)
        lane[r] = r;
    for (size_t i = 0; i < size; i += WIDTH) {
        vector sum[WIDTH], own[WIDTH];
        const double *row[WIDTH];
        vector mirrored = load(y + i);
        const size_t next_rows = i + (size_t)2 * WIDTH <= size ? WIDTH * a.stride : 0;
        UNROLL
        for (int r = 0; r < WIDTH; r++) {
            row[r] = a.hi + smaller(i + (size_t)r, size - 1) * a.stride;
            own[r] = splat(i + (size_t)r < size ? x[i + (size_t)r] : 0.0);
            const vector_bits corner = (vector_bits)load(row[r] + i);
            sum[r] = (vector)(corner & (lane <= splat(r))) * load(x + i);
            mirrored = multiply_add((vector)(corner & (lane < splat(r))), own[r], mirrored);
        }
        store(y + i, (vector)((vector_bits)mirrored & (lane < splat((double)(size - i)))));
        for (size_t j = 0; j < i; j += WIDTH) {
            const vector other = load(x + j);
            vector column = load(y + j);
            UNROLL
            for (int r = 0; r < WIDTH; r++) {
                const vector element = load(row[r] + j);
                __builtin_prefetch(row[r] + j + next_rows, 0, 2);
                sum[r] = multiply_add(element, other, sum[r]);
                column = multiply_add(element, own[r], column);
            }
            store(y + j, column);
        }
        UNROLL
        for (int r = 0; r < WIDTH; r++)
            if (i + (size_t)r < size)
                y[i + (size_t)r] += sum_lanes(sum[r]);
    }
}
