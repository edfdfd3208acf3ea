#include "resampling/removals.h"

/* A round costs about as much as solving this fraction of the block one row at a time. */
enum { ROWS_PER_STRAGGLER = 24, MOST_ROUNDS = 24 };

bool rf_removals_find_penalty(rf_removals *all, const rf_removal *r)
{
    const size_t features = all->normal->features;
    for (size_t j = 0; j < features; j++) {
        const double whole = all->whole->norm[j] * all->whole->norm[j];
        all->squares[j] = whole - r->removed.hi * r->x.hi[j] * r->x.hi[j];
        if (all->squares[j] < RF_LEAST_SLACK * whole && all->objective->standardize)
            return false;
    }
    rf_penalty_set(&all->own, all->objective, all->squares, features,
                   rf_dd_sub(all->normal->weight, rf_dd_of(r->weight)).hi);
    return true;
}

static void compare_penalties(rf_call *call, rf_removals *all, const rf_penalty *penalty,
                              size_t count)
{
    const size_t size = all->normal->features;
    const rf_mat l1 = rf_mat_new(call, count, size, false),
                 l2 = rf_mat_new(call, count, size, false);
    for (size_t i = 0; i < count; i++) {
        rf_removal *r = &all->rows[i];
        r->extra_l1 = rf_row(l1, i);
        r->extra_l2 = rf_row(l2, i);
        r->is_fragile = !rf_removals_find_penalty(all, r);
        for (size_t j = 0; !r->is_fragile && j < size; j++) {
            r->extra_l1.hi[j] = all->own.l1[j] - penalty->l1[j];
            r->extra_l2.hi[j] = all->own.l2[j] - penalty->l2[j];
        }
    }
}

rf_removals rf_removals_new(rf_call *call, const rf_objective *objective, const rf_moments *normal,
                            const rf_active_set *whole, const rf_penalty *penalty,
                            const rf_loo_rows *rows)
{
    const size_t size = normal->features;
    const bool precise = whole->tableau.precise;
    rf_removals all = {.objective = objective,
                       .normal = normal,
                       .whole = whole,
                       .is_constant = !penalty,
                       .rows = RF_ZEROS(call, rf_removal, rows->count),
                       .own = rf_penalty_reserve(call, size),
                       .squares = rf_doubles(call, size),
                       .active_x = rf_mat_new(call, RF_REMOVALS_AT_ONCE, size, precise),
                       .z = rf_mat_new(call, RF_REMOVALS_AT_ONCE, size, precise),
                       .moves = rf_mat_new(call, RF_REMOVALS_AT_ONCE, size, precise),
                       .pulls = rf_mat_new(call, RF_REMOVALS_AT_ONCE, size, precise),
                       .changes = rf_mat_new(call, RF_REMOVALS_AT_ONCE, size, precise),
                       .ridges = rf_mat_new(call, RF_REMOVALS_AT_ONCE, size, false),
                       .is_active = rf_vec_new(call, size, false),
                       .is_fixed = rf_vec_new(call, size, false),
                       .signs = rf_vec_new(call, size, false),
                       .least_pull = rf_vec_new(call, size, false)};
    const rf_mat x = rf_mat_reserve(call, rows->count, size, precise);
    for (size_t i = 0; i < rows->count; i++) {
        rf_removal *r = &all.rows[i];
        const rf_dd weight = rf_dd_of(rows->weights[i]);
        r->x = rf_row(x, i);
        rf_copy(r->x, rf_row(rows->block, i), size);
        r->y = rf_get(rf_row(rows->block, i), size);
        r->weight = weight.hi;
        r->inflation = objective->intercept
                           ? rf_over(normal->weight, rf_dd_sub(normal->weight, weight), precise)
                           : rf_dd_of(1.0);
        r->removed = rf_times(weight, r->inflation, precise);
    }
    if (penalty)
        compare_penalties(call, &all, penalty, rows->count);
    return all;
}

void rf_removals_aim(rf_removals *all, double lambda)
{
    const rf_active_set *whole = all->whole;
    all->lambda = lambda;
    for (size_t j = 0; j < whole->size; j++) {
        all->is_active.hi[j] = rf_tableau_is_active(&whole->tableau, j);
        all->is_fixed.hi[j] = 1.0 - all->is_active.hi[j];
        all->signs.hi[j] = all->is_active.hi[j] * whole->side[j];
        all->least_pull.hi[j] = -whole->tolerance[j];
    }
}

/* With the penalty held, the move is along z. */
static void remove_row(const rf_removals *all, rf_removal *r)
{
    const size_t size = all->whole->size;
    const bool precise = all->whole->tableau.precise;
    const rf_dd slack =
        rf_dd_sub(rf_dd_of(1.0), rf_times(r->removed, rf_dot(r->active_x, r->z, size), precise));
    r->is_sound = !r->is_fragile && slack.hi >= RF_LEAST_SLACK * r->inflation.hi;
    r->is_settled = true;
    r->residual = rf_dd_sub(r->y, rf_dot(r->x, all->whole->beta, size));
    r->factor = r->is_sound ? rf_over(r->removed, slack, precise) : rf_dd_of(0.0);
    rf_scale(r->move, rf_dd_neg(rf_times(r->factor, r->residual, precise)), r->z, size);
}

/* What a row's own penalty adds to the pull on the free coefficients, where they now stand. */
static void start_pulls(const rf_removals *all, const rf_removal *rows, size_t count)
{
    const size_t size = all->whole->size;
    const rf_dd lambda = rf_dd_of(all->lambda), one = rf_dd_of(1.0);
    for (size_t i = 0; i < count; i++) {
        const rf_vec pull = rf_row(all->pulls, i), ridge = rf_row(all->ridges, i);
        rf_scale_each(ridge, lambda, rows[i].extra_l1, all->signs, size);
        rf_copy(pull, ridge, size);
        rf_scale_each(ridge, lambda, rows[i].extra_l2, all->is_active, size);
        const rf_vec beta = rf_row(all->changes, i);
        rf_copy(beta, all->whole->target, size);
        rf_add_scaled(beta, one, rows[i].move, size);
        rf_scale_each(beta, one, beta, ridge, size);
        rf_add_scaled(pull, one, beta, size);
    }
}

static size_t count_unsettled(const rf_removals *all, rf_removal *rows, size_t count)
{
    const size_t size = all->whole->size;
    size_t unsettled = 0;
    for (size_t i = 0; i < count; i++) {
        rows[i].is_settled =
            rf_kernels()->find_outside(rf_row(all->pulls, i).hi, all->least_pull.hi,
                                       all->whole->tolerance, 0, size)
            == size;
        unsettled += rows[i].is_sound && !rows[i].is_settled;
    }
    return unsettled;
}

/* A pull moves the coefficients, and through a changed l2 that makes another. Each is smaller than
 * the last by about the row's share of a column's spread. */
static void follow_penalties(const rf_removals *all, rf_removal *rows, size_t count)
{
    const rf_tableau *t = &all->whole->tableau;
    const size_t size = t->size, elements = count * all->pulls.stride;
    const rf_dd one = rf_dd_of(1.0);
    const rf_vec changes = rf_row(all->changes, 0);
    start_pulls(all, rows, count);
    for (size_t round = 0;
         count_unsettled(all, rows, count) > count / ROWS_PER_STRAGGLER && round < MOST_ROUNDS;
         round++) {
        for (size_t i = 0; i < count; i++) {
            const rf_dd along = rf_dot(rows[i].z, rf_row(all->pulls, i), size);
            rf_scale(rf_row(all->changes, i),
                     rf_dd_neg(rf_times(rows[i].factor, along, t->precise)), rows[i].z, size);
        }
        rf_multiply(all->changes, 1.0, rf_straight(all->pulls), t->base, count, size, size);
        rf_add_scaled(rf_row(all->moves, 0), one, changes, elements);
        rf_scale_each(rf_row(all->pulls, 0), one, changes, rf_row(all->ridges, 0), elements);
    }
}

void rf_removals_follow(rf_removals *all, size_t first, size_t count)
{
    const size_t size = all->whole->size;
    rf_removal *rows = all->rows + first;
    for (size_t i = 0; i < count; i++) {
        rows[i].active_x = rf_row(all->active_x, i);
        rows[i].z = rf_row(all->z, i);
        rows[i].move = rf_row(all->moves, i);
        rf_scale_each(rows[i].active_x, rf_dd_of(1.0), rows[i].x, all->is_active, size);
        rf_scale_each(rows[i].z, rf_dd_of(1.0), rows[i].x, all->is_fixed, size);
    }
    rf_multiply(all->z, -1.0, rf_straight(all->active_x), all->whole->tableau.base, count, size,
                size);
    for (size_t i = 0; i < count; i++)
        remove_row(all, &rows[i]);
    if (!all->is_constant)
        follow_penalties(all, rows, count);
}
