#include "selection/regression.h"

#include "solvers/fits.h"
#include "solvers/least_squares.h"

enum { COLUMN, RATIOS, PRODUCTS, MASSES, WEIGHTS, WORK_ROWS, FIRST_CAPACITY = 32 };

/* A dependence holds in the test rows too if it leaves them this little. */
static const double AGREEMENT = 1e-20;

rf_regression rf_regression_new(rf_call *call, rf_arena *store, size_t features, bool precise,
                                bool has_test)
{
    const size_t size = features + 1;
    rf_arena *outer = rf_switch_arena(call, store);
    const rf_mat vectors = rf_mat_new(call, 8, size, precise);
    const rf_regression r = {.size = size,
                             .precise = precise,
                             .has_test = has_test,
                             .train_y = rf_row(vectors, 0),
                             .test_y = rf_row(vectors, 1),
                             .train_diagonal = rf_row(vectors, 2),
                             .test_diagonal = rf_row(vectors, 3),
                             .pivots = rf_row(vectors, 4),
                             .with_y = rf_row(vectors, 5),
                             .test_squares = rf_row(vectors, 6),
                             .test_with_y = rf_row(vectors, 7),
                             .ridge = rf_doubles(call, size),
                             .uncertain_square = rf_doubles(call, size),
                             .is_inactive = rf_vec_new(call, size, false),
                             .active = RF_NEW(call, size_t, size),
                             .is_redundant = RF_NEW(call, bool, size),
                             .work = rf_mat_new(call, WORK_ROWS, size, precise),
                             .store = store};
    rf_switch_arena(call, outer);
    return r;
}

void rf_regression_reset(rf_regression *r)
{
    r->count = r->redundant = 0;
    r->amplification = 1.0;
    for (size_t j = 0; j < r->size; j++) {
        r->is_inactive.hi[j] = 1.0;
        r->is_redundant[j] = false;
    }
    rf_copy(r->pivots, r->train_diagonal, r->size);
    rf_add_scaled(r->pivots, rf_dd_of(1.0), rf_plain(r->ridge), r->size);
    rf_copy(r->with_y, r->train_y, r->size);
    rf_copy(r->test_squares, r->test_diagonal, r->size);
}

static bool is_active(const rf_regression *r, size_t feature)
{
    return r->is_inactive.hi[feature] == 0.0;
}

static double amplification_of(const rf_regression *r, size_t j)
{
    double terms = r->uncertain_square[j];
    for (size_t a = 0; a < r->count; a++)
        terms +=
            rf_row(r->rows, a).hi[j] * r->uncertain_square[r->active[a]] * rf_row(r->rows, a).hi[j];
    return r->pivots.hi[j] > 0.0 ? terms / r->pivots.hi[j] : INFINITY;
}

static double amplification_limit(const rf_regression *r)
{
    return r->precise ? RF_DEPENDENT_AMPLIFICATION : RF_ERROR_AMPLIFICATION;
}

rf_verdict rf_regression_judge(const rf_regression *r, size_t feature)
{
    if (r->train_diagonal.hi[feature] == 0.0)
        return RF_ADDS_NOTHING;
    if (is_active(r, feature))
        return r->redundant ? RF_IN_DOUBT : RF_MOVES;
    const double at_most = r->uncertain_square[feature] * r->amplification * (double)(r->count + 1);
    if (at_most <= amplification_limit(r) * r->pivots.hi[feature]
        || amplification_of(r, feature) <= amplification_limit(r))
        return RF_MOVES;
    const double typical =
        r->test_diagonal.hi[feature] + r->train_diagonal.hi[feature] * r->test_weight / r->weight;
    return r->precise && r->test_squares.hi[feature] <= AGREEMENT * typical ? RF_ADDS_NOTHING
                                                                            : RF_IN_DOUBT;
}

/* The entries of v at the active features. */
static rf_vec at_active(const rf_regression *r, rf_vec v)
{
    const rf_vec weights = rf_row(r->work, WEIGHTS);
    for (size_t a = 0; a < r->count; a++)
        rf_set(weights, a, rf_get(v, r->active[a]));
    return weights;
}

/* out_j = u_j'v */
static void transform(const rf_regression *r, rf_vec v, rf_vec out)
{
    const rf_vec weights = at_active(r, v);
    rf_scale_each(out, rf_dd_of(1.0), v, r->is_inactive, r->size);
    rf_combine(out, -1.0, weights, r->rows, r->size, r->count);
}

/* Column q of M, given that of T. */
static void test_column(const rf_regression *r, size_t q, rf_vec column, rf_vec test_row,
                        rf_vec out)
{
    const rf_vec products = rf_row(r->work, PRODUCTS);
    if (is_active(r, q))
        rf_zero(products, r->size);
    else
        rf_copy(products, test_row, r->size);
    rf_combine(products, -1.0, at_active(r, column), r->test_rows, r->size, r->count);
    transform(r, products, out);
}

static size_t slot_of(const rf_regression *r, size_t feature)
{
    size_t slot = 0;
    while (r->active[slot] != feature)
        slot++;
    return slot;
}

/* Column q of T and of M, in the work rows. */
static void fetch(const rf_regression *r, size_t q, rf_vec train_row, rf_vec test_row)
{
    const rf_vec column = rf_row(r->work, COLUMN);
    if (is_active(r, q)) {
        rf_copy(column, rf_row(r->rows, slot_of(r, q)), r->size);
    } else {
        transform(r, train_row, column);
        rf_add_to(column, q, rf_dd_of(r->ridge[q]));
        /* Through the inverse these would lose the amplification twice over. */
        for (size_t a = 0; a < r->count; a++)
            rf_set(column, r->active[a], rf_get(rf_row(r->rows, a), q));
    }
    if (r->has_test)
        test_column(r, q, column, test_row, rf_row(r->work, MASSES));
}

static void make_room(rf_call *call, rf_regression *r)
{
    if (r->count < r->capacity)
        return;
    r->capacity = rf_min(rf_max(2 * r->capacity, FIRST_CAPACITY), r->size);
    rf_arena *outer = rf_switch_arena(call, r->store);
    const rf_mat rows = rf_mat_reserve(call, r->capacity, r->size, r->precise);
    const rf_mat test_rows =
        rf_mat_reserve(call, r->has_test ? r->capacity : 0, r->size, r->precise);
    rf_switch_arena(call, outer);
    for (size_t a = 0; a < r->count; a++) {
        rf_copy(rf_row(rows, a), rf_row(r->rows, a), r->size);
        if (r->has_test)
            rf_copy(rf_row(test_rows, a), rf_row(r->test_rows, a), r->size);
    }
    r->rows = rows;
    r->test_rows = test_rows;
}

/* Every u_j loses ratios_j u_q. */
static void update_diagonals(rf_regression *r, size_t q, rf_dd inverse)
{
    const rf_vec column = rf_row(r->work, COLUMN), ratios = rf_row(r->work, RATIOS);
    const rf_vec masses = rf_row(r->work, MASSES), products = rf_row(r->work, PRODUCTS);
    const rf_dd one = rf_dd_of(1.0);
    rf_scale_each(products, rf_dd_of(-1.0), column, ratios, r->size);
    rf_add_scaled(r->pivots, one, products, r->size);
    rf_set(r->pivots, q, rf_dd_neg(inverse));
    rf_add_scaled(r->with_y, rf_dd_neg(rf_get(column, r->size - 1)), ratios, r->size);
    rf_set(r->with_y, q,
           is_active(r, q) ? rf_dd_neg(rf_get(ratios, r->size - 1)) : rf_get(ratios, r->size - 1));
    if (!r->has_test)
        return;
    const rf_dd own = rf_get(masses, q);
    rf_scale(products, own, ratios, r->size);
    rf_add_scaled(products, rf_dd_of(-2.0), masses, r->size);
    rf_scale_each(products, one, products, ratios, r->size);
    rf_add_scaled(r->test_squares, one, products, r->size);
    rf_set(r->test_squares, q, rf_times(rf_times(own, inverse, r->precise), inverse, r->precise));
}

void rf_regression_move(rf_call *call, rf_regression *r, size_t feature, rf_vec train_row,
                        rf_vec test_row)
{
    const bool leaves = is_active(r, feature);
    if (!leaves) {
        r->amplification = rf_larger(r->amplification, amplification_of(r, feature));
        make_room(call, r);
    }
    fetch(r, feature, train_row, test_row);
    const rf_vec column = rf_row(r->work, COLUMN), ratios = rf_row(r->work, RATIOS);
    const rf_dd inverse = rf_over(rf_dd_of(1.0), rf_get(column, feature), r->precise);
    rf_scale(ratios, inverse, column, r->size);
    update_diagonals(r, feature, inverse);
    const rf_vec weights = at_active(r, column);
    rf_multiply(r->rows, -1.0, rf_transposed(rf_as_row(weights)), rf_as_row(ratios), r->count,
                r->size, 1);
    for (size_t a = 0; a < r->count; a++)
        rf_set(rf_row(r->rows, a), feature,
               leaves ? rf_dd_neg(rf_get(ratios, r->active[a])) : rf_get(ratios, r->active[a]));

    const size_t slot = leaves ? slot_of(r, feature) : r->count;
    r->count = leaves ? r->count - 1 : r->count + 1;
    r->is_inactive.hi[feature] = leaves;
    rf_set(ratios, feature, rf_dd_neg(inverse));
    if (leaves && slot == r->count)
        return;
    r->active[slot] = leaves ? r->active[r->count] : feature;
    rf_copy(rf_row(r->rows, slot), leaves ? rf_row(r->rows, r->count) : ratios, r->size);
    if (r->has_test)
        rf_copy(rf_row(r->test_rows, slot), leaves ? rf_row(r->test_rows, r->count) : test_row,
                r->size);
}

void rf_regression_refresh(rf_regression *r)
{
    const size_t y = r->size - 1;
    const double *squares = r->has_test ? r->test_diagonal.hi : r->train_diagonal.hi;
    if (r->has_test)
        test_column(r, y, r->with_y, r->test_y, r->test_with_y);
    r->scale = squares[y];
    for (size_t a = 0; a < r->count; a++)
        r->scale += r->with_y.hi[r->active[a]] * squares[r->active[a]] * r->with_y.hi[r->active[a]];
}

static rf_dd current_error(const rf_regression *r)
{
    return rf_get(r->has_test ? r->test_with_y : r->with_y, r->size - 1);
}

rf_outcome rf_regression_outcome(const rf_regression *r)
{
    return (rf_outcome){current_error(r).hi, r->scale, 0};
}

static void try_one(const rf_regression *r, size_t j, rf_outcome *outcome)
{
    const double step = r->with_y.hi[j] / r->pivots.hi[j];
    outcome->moved = 1;
    if (!is_active(r, j))
        outcome->scale += step * (r->has_test ? r->test_diagonal : r->train_diagonal).hi[j] * step;
    if (!r->precise) {
        outcome->error -= step
                          * (r->has_test ? 2.0 * r->test_with_y.hi[j] - step * r->test_squares.hi[j]
                                         : r->with_y.hi[j]);
        return;
    }
    const rf_dd d = rf_dd_div(rf_get(r->with_y, j), rf_get(r->pivots, j)),
                cross = rf_get(r->test_with_y, j);
    const rf_dd gain =
        r->has_test ? rf_dd_sub(rf_dd_add(cross, cross), rf_dd_mul(d, rf_get(r->test_squares, j)))
                    : rf_get(r->with_y, j);
    outcome->error = rf_dd_sub(current_error(r), rf_dd_mul(d, gain)).hi;
}

/* The same formulas with d a vector, found by an elimination on the group's block of T. */
static bool try_group(rf_call *call, rf_regression *r, const size_t *features, size_t count,
                      rf_outcome *outcome)
{
    const size_t y = r->size - 1;
    const double sign = is_active(r, features[0]) ? -1.0 : 1.0;
    const rf_moments block = rf_moments_new(call, count, r->precise);
    const rf_mat masses = rf_mat_new(call, count, count, r->precise);
    const rf_vec step = rf_vec_new(call, count, r->precise),
                 gain = rf_vec_new(call, count, r->precise);
    double worst = 1.0;
    for (size_t a = 0; a < count; a++) {
        const size_t q = features[a];
        fetch(r, q, rf_row(r->train, q), r->has_test ? rf_row(r->test, q) : (rf_vec){0});
        for (size_t b = 0; b <= a; b++) {
            rf_set(rf_row(block.gram, a), b,
                   rf_dd_mul(rf_dd_of(sign), rf_get(rf_row(r->work, COLUMN), features[b])));
            rf_set(rf_row(masses, a), b, rf_dd_neg(rf_get(rf_row(r->work, MASSES), features[b])));
        }
        rf_set(rf_row(block.gram, count), a,
               rf_dd_mul(rf_dd_of(sign), rf_get(rf_row(r->work, COLUMN), y)));
        rf_set(gain, a,
               r->has_test ? rf_dd_add(rf_get(r->test_with_y, q), rf_get(r->test_with_y, q))
                           : rf_get(r->with_y, q));
        worst = rf_larger(worst, sign > 0.0 ? amplification_of(r, q) : 1.0);
    }
    rf_elimination e;
    if (rf_eliminate(call, &block, NULL, NULL, INFINITY, &e) != REGFIT_OK || e.rank < count
        || !(e.amplification * worst <= amplification_limit(r))
        || rf_least_norm_solution(call, &e, NULL, step) != REGFIT_OK)
        return false;
    if (r->has_test)
        rf_symmetric_apply(gain, masses, step, count);
    outcome->error = rf_dd_sub(current_error(r), rf_dot(step, gain, count)).hi;
    outcome->moved = count;
    for (size_t a = 0; sign > 0.0 && a < count; a++)
        outcome->scale += step.hi[a]
                          * (r->has_test ? r->test_diagonal : r->train_diagonal).hi[features[a]]
                          * step.hi[a];
    return true;
}

bool rf_regression_try(rf_call *call, rf_regression *r, const size_t *features, size_t count,
                       rf_outcome *outcome)
{
    *outcome = rf_regression_outcome(r);
    if (count == 1) {
        const rf_verdict verdict = rf_regression_judge(r, *features);
        if (verdict == RF_MOVES)
            try_one(r, *features, outcome);
        return verdict != RF_IN_DOUBT;
    }
    const rf_arena mark = rf_mark(call);
    size_t *moving = RF_NEW(call, size_t, count), kept = 0;
    bool is_known = r->train.hi;
    for (size_t k = 0; k < count; k++) {
        const rf_verdict verdict = rf_regression_judge(r, features[k]);
        is_known &= verdict != RF_IN_DOUBT;
        if (verdict == RF_MOVES)
            moving[kept++] = features[k];
    }
    is_known = is_known && (kept == 0 || try_group(call, r, moving, kept, outcome));
    rf_rewind(call, mark);
    return is_known;
}

void rf_regression_transform(rf_call *call, const rf_regression *r, rf_mat block, size_t count,
                             rf_mat out, rf_vec leverages)
{
    const rf_arena mark = rf_mark(call);
    const rf_mat active = rf_mat_new(call, count, r->count, r->precise);
    for (size_t i = 0; i < count; i++) {
        for (size_t a = 0; a < r->count; a++)
            rf_set(rf_row(active, i), a, rf_get(rf_row(block, i), r->active[a]));
        rf_scale_each(rf_row(out, i), rf_dd_of(1.0), rf_row(block, i), r->is_inactive, r->size);
    }
    rf_multiply(out, -1.0, rf_straight(active), r->rows, count, r->size, r->count);
    const rf_vec picked = rf_vec_new(call, r->count, r->precise);
    for (size_t i = 0; i < count; i++) {
        for (size_t a = 0; a < r->count; a++)
            rf_set(picked, a, rf_get(rf_row(out, i), r->active[a]));
        rf_set(leverages, i, rf_dot(picked, rf_row(active, i), r->count));
    }
    rf_rewind(call, mark);
}
