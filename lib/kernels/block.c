/* Getting the caller's data into a block, and centring it there. */
#include "kernels/simd.h"

#if WIDTH == 8
#define EVEN_LANES(a, b) _mm512_permutex2var_pd(a, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), b)
#define ODD_LANES(a, b) _mm512_permutex2var_pd(a, _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15), b)
#elif WIDTH == 4
#define EVEN_LANES(a, b) _mm256_permute4x64_pd(_mm256_unpacklo_pd(a, b), 0xd8)
#define ODD_LANES(a, b) _mm256_permute4x64_pd(_mm256_unpackhi_pd(a, b), 0xd8)
#else
#define EVEN_LANES(a, b) ((vector){(a)[0], (b)[0]})
#define ODD_LANES(a, b) ((vector){(a)[1], (b)[1]})
#endif

INLINE void transpose(vector square[WIDTH])
{
    UNROLL
    for (int round = 1; round < WIDTH; round *= 2) {
        vector dealt[WIDTH];
        UNROLL
        for (size_t r = 0; r < WIDTH / 2; r++) {
            dealt[r] = EVEN_LANES(square[2 * r], square[2 * r + 1]);
            dealt[r + WIDTH / 2] = ODD_LANES(square[2 * r], square[2 * r + 1]);
        }
        UNROLL
        for (int r = 0; r < WIDTH; r++)
            square[r] = dealt[r];
    }
}

INLINE bool are_adjacent(const ptrdiff_t *offsets, size_t count)
{
    bool adjacent = true;
    for (size_t i = 1; i < count; i++)
        adjacent &= offsets[i] == offsets[i - 1] + 1;
    return adjacent;
}

/* Columns from `first` on, for data that runs down the columns or in no order. */
INLINE void gather_strip(const rf_gather *g, size_t first, bool rows_are_adjacent)
{
    const double *column[WIDTH];
    vector_bits is_wanted;
    UNROLL
    for (size_t c = 0; c < WIDTH; c++) {
        const bool wanted = first + c < g->column_count;
        is_wanted[c] = wanted ? -1 : 0;
        column[c] = g->source + g->columns[wanted ? first + c : g->column_count - 1];
    }
    const size_t count = g->row_count, stride = g->stride;
    const ptrdiff_t *rows = g->rows;
    const size_t *targets = g->targets;
    double *out = g->out + first;
    size_t i = 0;
    for (; rows_are_adjacent && i + WIDTH <= count; i += WIDTH) {
        vector square[WIDTH];
        UNROLL
        for (size_t c = 0; c < WIDTH; c++)
            square[c] = load(column[c] + rows[i]);
        transpose(square);
        UNROLL
        for (size_t r = 0; r < WIDTH; r++)
            store(out + targets[i + r] * stride, (vector)((vector_bits)square[r] & is_wanted));
    }
    for (; i < count; i++) {
        vector values;
        UNROLL
        for (size_t c = 0; c < WIDTH; c++)
            values[c] = column[c][rows[i]];
        store(out + targets[i] * stride, (vector)((vector_bits)values & is_wanted));
    }
}

void VARIANT(rf_gather)(const rf_gather *g)
{
    if (g->column_count == 0)
        return;
    const size_t width = rf_padded(g->column_count);
    size_t done = 0;
    if (are_adjacent(g->columns, g->column_count)) {
        done = g->column_count / WIDTH * WIDTH;
        for (size_t i = 0; i < g->row_count; i++) {
            const double *row = g->source + g->rows[i] + g->columns[0];
            double *out = g->out + g->targets[i] * g->stride;
            size_t j = 0;
            for (; j < done; j += WIDTH)
                store(out + j, load(row + j));
            for (; j < width; j += WIDTH)
                store(out + j, splat(0.0));
            for (j = done; j < g->column_count; j++)
                out[j] = row[j];
        }
        return;
    }
    const bool rows_are_adjacent = are_adjacent(g->rows, g->row_count);
    for (; done < width; done += WIDTH)
        gather_strip(g, done, rows_are_adjacent);
}

enum { CENTERED_VECTORS = WIDTH == 8 ? 4 : 2 };

INLINE void center_strip(const rf_centering *c, size_t first, const size_t vectors, bool weighted)
{
    double *block = c->block.hi + first;
    const size_t stride = c->block.stride, rows = c->rows;
    const double *weights = c->weights, *root_weights = c->root_weights;
    vector anchor[CENTERED_VECTORS], offset[CENTERED_VECTORS], magnitude[CENTERED_VECTORS];
    UNROLL
    for (size_t v = 0; v < vectors; v++) {
        anchor[v] = load(block + c->anchor * stride + v * WIDTH);
        offset[v] = splat(0.0);
        magnitude[v] = load(c->magnitude + first + v * WIDTH);
    }
    for (size_t i = 0; i < rows; i++) {
        UNROLL
        for (size_t v = 0; v < vectors; v++) {
            const vector x = load(block + i * stride + v * WIDTH);
            magnitude[v] += absolute(x);
            offset[v] = weighted ? multiply_add(splat(weights[i]), x - anchor[v], offset[v])
                                 : offset[v] + (x - anchor[v]);
        }
    }
    UNROLL
    for (size_t v = 0; v < vectors; v++) {
        offset[v] /= c->total_weight;
        store_pair(c->mean, first + v * WIDTH, (pair){anchor[v], offset[v]});
        store(c->magnitude + first + v * WIDTH, magnitude[v]);
    }
    for (size_t i = 0; i < rows; i++) {
        UNROLL
        for (size_t v = 0; v < vectors; v++) {
            double *x = block + i * stride + v * WIDTH;
            const vector centered = (load(x) - anchor[v]) - offset[v];
            store(x, weighted ? centered * root_weights[i] : centered);
        }
    }
}

INLINE void center_strips(const rf_centering *c, bool weighted)
{
    const size_t width = rf_padded(c->columns), wide = (size_t)CENTERED_VECTORS * WIDTH;
    size_t first = 0;
    for (; first + wide <= width; first += wide)
        center_strip(c, first, CENTERED_VECTORS, weighted);
    for (; first + (size_t)2 * WIDTH <= width; first += (size_t)2 * WIDTH)
        center_strip(c, first, 2, weighted);
    if (first < width)
        center_strip(c, first, 1, weighted);
}

void VARIANT(rf_center)(const rf_centering *c)
{
    if (c->weights)
        center_strips(c, true);
    else
        center_strips(c, false);
}
