/* A pivot on q subtracts c c' / c_q from the rest of T, where c is column q, divides row and column
 * q by c_q (by -c_q on the way out), and makes the diagonal entry -1 / c_q. The division goes into
 * the scale, after which the new diagonal entry is the old one negated. So nothing cancels. */
#include "solvers/tableau.h"

/* Fetching a column costs a pass over the waiting updates; applying them costs one over the base.
 */
enum { FEW_PENDING = 32, MOST_PENDING = 64, UNCACHED_SIZE = 640 };

rf_tableau rf_tableau_new(rf_call *call, size_t capacity, bool precise)
{
    const size_t pending =
        rf_min(rf_padded(capacity + 1), capacity < UNCACHED_SIZE ? FEW_PENDING : MOST_PENDING);
    const rf_mat vectors = rf_mat_new(call, 6, capacity, precise);
    return (rf_tableau){.precise = precise,
                        .storage = rf_mat_reserve(call, capacity, capacity, precise),
                        .pending = rf_mat_reserve(call, pending, capacity, precise),
                        .weighted = rf_mat_reserve(call, pending, capacity, precise),
                        .pending_capacity = pending,
                        .scale = rf_row(vectors, 0),
                        .extra = rf_row(vectors, 1),
                        .column = rf_row(vectors, 2),
                        .work = rf_row(vectors, 3),
                        .square = rf_row(vectors, 4).hi,
                        .active_square = rf_row(vectors, 5).hi};
}

static void start_from(rf_tableau *t, rf_mat base, size_t size)
{
    t->size = size;
    t->base = (rf_mat){base.hi, t->precise ? base.lo : NULL, base.stride};
    t->pending_count = 0;
    rf_zero(t->extra, size);
    rf_zero(t->scale, size);
    for (size_t j = 0; j < size; j++)
        t->scale.hi[j] = 1.0;
}

void rf_tableau_reset(rf_tableau *t, rf_mat gram, size_t size, const double *ridge)
{
    start_from(t, gram, size);
    t->is_brief = false;
    rf_zero(rf_plain(t->active_square), size);
    for (size_t j = 0; j < size; j++) {
        t->extra.hi[j] = ridge ? ridge[j] : 0.0;
        t->square[j] = rf_diagonal(gram, j) + t->extra.hi[j];
    }
}

void rf_tableau_fork(rf_tableau *t, const rf_tableau *parent)
{
    start_from(t, parent->base, parent->size);
    t->is_brief = !t->precise;
    rf_copy(rf_plain(t->square), rf_plain(parent->square), t->size);
    rf_copy(rf_plain(t->active_square), rf_plain(parent->active_square), t->size);
}

static void own_base(rf_tableau *t)
{
    if (t->base.hi != t->storage.hi) {
        rf_symmetric_copy(t->storage, t->base, t->size);
        t->base = t->storage;
    }
}

static void flush(rf_tableau *t)
{
    own_base(t);
    rf_symmetric_update(t->base, -1.0, t->pending, t->weighted, t->size, t->pending_count);
    t->pending_count = 0;
}

void rf_tableau_settle(rf_tableau *t)
{
    flush(t);
    for (size_t i = 0; i < t->size; i++) {
        const rf_vec row = rf_row(t->base, i);
        rf_add_to(row, i, rf_get(t->extra, i));
        rf_scale_each(row, rf_get(t->scale, i), row, t->scale, i + 1);
    }
    start_from(t, t->base, t->size);
}

/* The next update's place, where a fetch leaves its column before scaling. */
static rf_vec next_pending(rf_tableau *t)
{
    if (t->pending_count == t->pending_capacity)
        flush(t);
    return rf_row(t->pending, t->pending_count);
}

rf_dd rf_tableau_fetch(rf_tableau *t, size_t q)
{
    const rf_vec unscaled = next_pending(t);
    rf_symmetric_column(unscaled, t->base, q, t->size);
    rf_add_to(unscaled, q, rf_get(t->extra, q));
    rf_multiply(rf_as_row(unscaled), -1.0, rf_transposed(rf_corner(t->weighted, 0, q)), t->pending,
                1, t->size, t->pending_count);
    rf_scale_each(t->column, rf_get(t->scale, q), unscaled, t->scale, t->size);
    return rf_get(t->column, q);
}

double rf_tableau_amplification(const rf_tableau *t, size_t q)
{
    double sums[2];
    rf_kernels()->deviations(t->column.hi, t->active_square, 0.0, t->size, sums);
    return t->column.hi[q] > 0.0 ? (t->square[q] + sums[1]) / t->column.hi[q] : INFINITY;
}

static void push_update(rf_tableau *t, rf_dd factor)
{
    rf_scale(rf_row(t->weighted, t->pending_count), factor, rf_row(t->pending, t->pending_count),
             t->size);
    t->pending_count++;
}

/* Makes the base hold the very column that the pivot uses. Computed a second time it would round
 * differently, and the inverse would lose the amplification twice over. */
static void store_column(rf_tableau *t, size_t q, rf_vec unscaled)
{
    own_base(t);
    rf_copy(rf_row(t->base, q), unscaled, q + 1);
    for (size_t i = q + 1; i < t->size; i++)
        rf_set(rf_row(t->base, i), q, rf_get(unscaled, i));
    for (size_t k = 0; k < t->pending_count; k++) {
        rf_set(rf_row(t->pending, k), q, rf_dd_of(0.0));
        rf_set(rf_row(t->weighted, k), q, rf_dd_of(0.0));
    }
    rf_set(t->extra, q, rf_dd_of(0.0));
}

void rf_tableau_pivot(rf_tableau *t, size_t q)
{
    const rf_vec unscaled = rf_row(t->pending, t->pending_count);
    const rf_dd diagonal = rf_get(unscaled, q);
    const rf_dd scale = rf_over(rf_get(t->scale, q), rf_get(t->column, q), t->precise);
    const bool leaves = rf_tableau_is_active(t, q);
    rf_set(unscaled, q, rf_dd_neg(diagonal));
    if (t->is_brief)
        t->extra.hi[q] -= 2.0 * diagonal.hi;
    else
        store_column(t, q, unscaled);
    rf_set(unscaled, q, rf_dd_of(0.0));
    push_update(t, rf_over(rf_dd_of(1.0), diagonal, t->precise));
    rf_set(t->scale, q, leaves ? rf_dd_neg(scale) : scale);
    t->active_square[q] = leaves ? 0.0 : t->square[q];
}

void rf_tableau_add_ridge(rf_tableau *t, size_t q, double amount)
{
    const rf_dd scale = rf_get(t->scale, q);
    rf_add_to(t->extra, q,
              rf_over(rf_over(rf_dd_of(amount), scale, t->precise), scale, t->precise));
    t->square[q] += amount;
}

void rf_tableau_update(rf_tableau *t, rf_vec z, rf_dd factor)
{
    rf_copy(next_pending(t), z, t->size);
    push_update(t, factor);
}

void rf_tableau_replace(rf_call *call, rf_tableau *t, size_t size, const size_t *slots,
                        size_t count, rf_mat products)
{
    const size_t old_size = t->size;
    const rf_arena mark = rf_mark(call);
    rf_tableau_settle(t);
    for (size_t i = old_size; i < size; i++) {
        rf_zero(rf_row(t->base, i), i + 1);
        t->active_square[i] = 0.0;
    }
    start_from(t, t->base, size);
    for (size_t c = 0; c < count; c++)
        t->square[slots[c]] = rf_row(products, slots[c]).hi[c];

    /* The active rows, negated, move out; what T makes of them is added to what is left. */
    const rf_mat active = rf_mat_new(call, old_size, count, t->precise);
    for (size_t i = 0; i < old_size; i++)
        if (rf_tableau_is_active(t, i)) {
            rf_scale(rf_row(active, i), rf_dd_of(-1.0), rf_row(products, i), count);
            rf_zero(rf_row(products, i), count);
        }
    const rf_mat among_new = rf_mat_new(call, count, count, t->precise);
    for (size_t c = 0; c < count; c++)
        rf_copy(rf_row(among_new, c), rf_row(products, slots[c]), count);
    rf_symmetric_multiply(products, t->base, active, old_size, count);
    rf_symmetric_update(among_new, 1.0, active, products, count, old_size);

    rf_symmetric_set_columns(t->base, size, slots, count, products);
    for (size_t c = 0; c < count; c++)
        for (size_t d = 0; d <= c; d++)
            rf_symmetric_set(t->base, slots[c], slots[d], rf_get(rf_row(among_new, c), d));
    rf_rewind(call, mark);
}

void rf_tableau_apply(rf_tableau *t, rf_vec out, rf_vec x)
{
    const rf_dd one = rf_dd_of(1.0);
    const rf_vec scaled = t->work;
    rf_scale_each(scaled, one, x, t->scale, t->size);
    rf_scale_each(out, one, scaled, t->extra, t->size);
    rf_symmetric_apply(out, t->base, scaled, t->size);
    double hi[MOST_PENDING], lo[MOST_PENDING];
    const rf_vec overlaps = {hi, t->precise ? lo : NULL};
    for (size_t k = 0; k < t->pending_count; k++)
        rf_set(overlaps, k, rf_dot(rf_row(t->weighted, k), scaled, t->size));
    rf_combine(out, -1.0, overlaps, t->pending, t->size, t->pending_count);
    rf_scale_each(out, one, out, t->scale, t->size);
}
