#include "solvers/working_set.h"

#include "solvers/descent.h"

enum {
    /* A LASSO has fewer non-zeros than rows, so a dense working set past this is an elastic net
     * with much ridge in it, which descent solves quickly. */
    MEMBERS_PER_ROW = 3,
    SMALL_TABLEAU = 1024,
    LARGEST_TABLEAU = 8192,
    /* Products of long sparse columns cost more than descent does, except for the first few. */
    LONG_SPARSE_COLUMN = 2048,
    SPARSE_TABLEAU = 64,
    SMALLEST_CAPACITY = 96,
    ADMITTED_AT_ONCE = 192,
    ADMITTED_DOUBLES = 1 << 21
};

rf_working_set rf_working_set_new(rf_call *call, const rf_problem *problem,
                                  const rf_weighting *training)
{
    const size_t features = problem->design.features, rows = problem->design.data->rows;
    const bool prefers_descent =
        problem->design.data->storage == RF_SPARSE && rows > LONG_SPARSE_COLUMN;
    rf_working_set w = {.problem = problem,
                        .training = training,
                        .penalty = rf_penalty_reserve(call, features),
                        .is_member = RF_ZEROS(call, bool, features),
                        .beta = rf_doubles(call, features),
                        .rate = rf_doubles(call, features),
                        .members = RF_NEW(call, size_t, features)};
    w.tableau_limit = problem->precise ? LARGEST_TABLEAU
                      : prefers_descent
                          ? SPARSE_TABLEAU
                          : rf_min(rf_max(MEMBERS_PER_ROW * rows, SMALL_TABLEAU), LARGEST_TABLEAU);
    rf_penalty_set(&w.penalty, &problem->objective, training->square, features, training->total);
    for (size_t j = 0; j < features; j++)
        w.beta[j] = rf_resting_value(problem->objective.lower, problem->objective.upper, j);
    return w;
}

static void fill_slot(rf_working_set *w, size_t slot, size_t feature)
{
    const rf_objective *objective = &w->problem->objective;
    w->slots[slot] = feature;
    rf_set(w->set.beta, slot, rf_dd_of(w->beta[feature]));
    w->set.lower[slot] = objective->lower ? objective->lower[feature] : -INFINITY;
    w->set.upper[slot] = objective->lower ? objective->upper[feature] : INFINITY;
}

/* Precise products come from a pass over the rows of the members. */
static regfit_status start_precisely(rf_call *call, rf_working_set *w)
{
    const rf_problem *problem = w->problem;
    const regfit_dataset *data = problem->design.data;
    regfit_dataset weighted = *data;
    weighted.weights = w->training->weights;
    rf_problem members = rf_problem_on_features(call, problem, w->members, w->count);
    members.design.data = &weighted;
    rf_moments *moments = NULL;
    RF_TRY(rf_accumulate(call, &members.design, &(rf_cells){rf_all_rows(data), NULL, 1}, true,
                         &moments));
    const rf_moments normal = rf_normal_moments(call, &problem->objective, moments);
    w->slots = RF_NEW(call, size_t, w->count);
    w->set = rf_active_set_new(call, w->count, true);
    w->set.y_norm = sqrt(rf_moments_square(&normal, w->count));
    rf_copy(w->set.xy, rf_row(normal.gram, w->count), w->count);
    for (size_t c = 0; c < w->count; c++)
        fill_slot(w, c, w->members[c]);
    rf_active_set_start(&w->set, normal.gram, w->count);
    return REGFIT_OK;
}

/* Moves the slots that there are to larger matrices. */
static void grow(rf_call *call, rf_working_set *w, size_t size)
{
    const rf_active_set old = w->set;
    const size_t *old_slots = w->slots;
    w->capacity = rf_max(SMALLEST_CAPACITY, rf_min(2 * w->count, w->problem->design.features));
    w->slots = RF_NEW(call, size_t, w->capacity);
    w->set = rf_active_set_new(call, w->capacity, false);
    w->set.y_norm = sqrt(w->training->square[w->problem->design.features]);
    const rf_mat gram = rf_mat_reserve(call, w->capacity, w->capacity, false);
    for (size_t s = 0; s < size; s++) {
        w->slots[s] = RF_VACANT;
        w->set.xy.hi[s] = old.xy.hi[s];
        if (old_slots[s] != RF_VACANT)
            fill_slot(w, s, old_slots[s]);
    }
    rf_symmetric_copy(gram, old.gram, size);
    rf_active_set_start(&w->set, gram, size);
}

/* Returns the products of the features in all the slots with the new ones, and writes those with y.
 */
static rf_mat products_with(rf_call *call, rf_working_set *w, size_t size, const size_t *slots,
                            const size_t *features, size_t count)
{
    const rf_design *design = &w->problem->design;
    const size_t rows = design->data->rows;
    const rf_mat products = rf_mat_new(call, size, count, false);
    const rf_arena mark = rf_mark(call);
    const rf_mat columns = rf_mat_reserve(call, count, rows, false),
                 weighted = rf_mat_reserve(call, rows, count, false);
    const rf_vec y = rf_vec_new(call, rows, false);
    rf_copy(y, rf_plain(design->data->y), rows);
    rf_kernels()->shift(y.hi, w->training->mean[design->features], rows);
    rf_columns_load(call, design, w->training, features, count, columns);
    for (size_t c = 0; c < count; c++) {
        rf_scale_each(rf_row(columns, c), rf_dd_of(1.0), rf_row(columns, c),
                      rf_plain(w->training->weights), rows);
        rf_set(w->set.xy, slots[c], rf_dot(rf_row(columns, c), y, rows));
    }
    rf_transpose(call, weighted, columns, rows, count);
    /* A vacant slot's row is never used, so any feature will do for it. */
    size_t *present = RF_NEW(call, size_t, size);
    for (size_t s = 0; s < size; s++)
        present[s] = w->slots[s] == RF_VACANT ? features[0] : w->slots[s];
    rf_columns_cross(call, design, w->training, present, size, weighted, count, products);
    rf_rewind(call, mark);
    return products;
}

static void admit(rf_call *call, rf_working_set *w, const size_t *features, size_t count)
{
    const rf_arena mark = rf_mark(call);
    size_t *slots = RF_NEW(call, size_t, count), size = w->set.size;
    for (size_t c = 0, s = 0; c < count; c++) {
        while (s < size && w->slots[s] != RF_VACANT)
            s++;
        if (s == size)
            rf_zero(rf_row(w->set.gram, size++), s + 1);
        fill_slot(w, s, features[c]);
        slots[c] = s;
    }
    const rf_mat products = products_with(call, w, size, slots, features, count);
    for (size_t c = 0; c < count; c++)
        rf_row(products, slots[c]).hi[c] *= w->training->square[features[c]] > 0.0;
    rf_symmetric_set_columns(w->set.gram, size, slots, count, products);
    rf_active_set_admit(call, &w->set, size, slots, count, products);
    rf_rewind(call, mark);
}

static regfit_status update_slots(rf_call *call, rf_working_set *w)
{
    const size_t size = w->has_tableau ? w->set.size : 0, features = w->problem->design.features;
    if (!w->has_tableau || w->count > w->capacity) {
        rf_arena old = w->store;
        w->store = (rf_arena){0};
        rf_arena *outer = rf_switch_arena(call, &w->store);
        grow(call, w, size);
        rf_switch_arena(call, outer);
        rf_arena_clear(call, &old);
        w->has_tableau = true;
    }
    const rf_arena mark = rf_mark(call);
    bool *has_slot = RF_ZEROS(call, bool, features);
    for (size_t s = 0; s < size; s++) {
        /* A coefficient can be free and yet exactly 0. */
        if (w->slots[s] != RF_VACANT && !w->is_member[w->slots[s]]
            && rf_tableau_is_active(&w->set.tableau, s))
            w->set.is_built = false;
        if (w->slots[s] != RF_VACANT && w->is_member[w->slots[s]]) {
            has_slot[w->slots[s]] = true;
        } else {
            w->slots[s] = RF_VACANT;
            w->set.norm[s] = w->set.l1[s] = w->set.l2[s] = 0.0;
        }
    }
    size_t *newcomers = RF_NEW(call, size_t, w->count), count = 0;
    for (size_t c = 0; c < w->count; c++)
        if (!has_slot[w->members[c]])
            newcomers[count++] = w->members[c];
    const size_t most =
        rf_min(ADMITTED_AT_ONCE, rf_padded(ADMITTED_DOUBLES / w->problem->design.data->rows + 1));
    for (size_t first = 0; first < count; first += most) {
        admit(call, w, newcomers + first, rf_min(most, count - first));
        RF_TRY(rf_poll(call));
    }
    rf_rewind(call, mark);
    return REGFIT_OK;
}

static double scaled(double lambda, double unit)
{
    return rf_smaller(lambda * unit, RF_LARGEST_PENALTY);
}

static regfit_status solve_by_tableau(rf_call *call, rf_working_set *w, rf_lambdas lambdas,
                                      rf_mat coefficients, double *kkt_residuals)
{
    RF_TRY(w->problem->precise ? start_precisely(call, w) : update_slots(call, w));
    rf_active_set *set = &w->set;
    for (size_t k = 0; k < lambdas.count; k++) {
        for (size_t s = 0; s < set->size; s++)
            if (w->slots[s] != RF_VACANT) {
                set->l1[s] = scaled(lambdas.values[k], w->penalty.l1[w->slots[s]]);
                set->l2[s] = scaled(lambdas.values[k], w->penalty.l2[w->slots[s]]);
            }
        RF_TRY(rf_active_set_solve(call, set));
        for (size_t s = 0; s < set->size; s++)
            if (w->slots[s] != RF_VACANT)
                w->beta[w->slots[s]] = set->beta.hi[s];
        for (size_t c = 0; c < w->count; c++)
            rf_row(coefficients, c).hi[k] = w->beta[w->members[c]];
        kkt_residuals[k] = set->kkt_residual;
    }
    return REGFIT_OK;
}

/* Between changes of its non-zeros a LASSO's path is straight, so the last stretch is carried on.
 */
static void aim_descent(const rf_working_set *w, rf_descent *d, double lambda)
{
    for (size_t c = 0; c < w->count; c++) {
        const size_t j = w->members[c];
        const double guess = w->beta[j] + w->rate[j] * (lambda - w->lambda);
        d->beta[c] =
            rf_smaller(rf_larger(guess * w->beta[j] > 0.0 ? guess : 0.0, d->lower[c]), d->upper[c]);
        d->l1[c] = scaled(lambda, w->penalty.l1[j]);
        d->l2[c] = scaled(lambda, w->penalty.l2[j]);
    }
}

static regfit_status solve_by_descent(rf_call *call, rf_working_set *w, rf_lambdas lambdas,
                                      rf_mat coefficients, double *kkt_residuals)
{
    const rf_objective *objective = &w->problem->objective;
    const rf_mat arrays = rf_mat_reserve(call, 6, w->count, false);
    rf_descent d = {rf_pack(call, &w->problem->design, w->training, w->members, w->count),
                    rf_row(arrays, 0).hi,
                    rf_row(arrays, 1).hi,
                    rf_row(arrays, 2).hi,
                    rf_row(arrays, 3).hi,
                    rf_row(arrays, 4).hi,
                    sqrt(w->training->square[w->problem->design.features]),
                    rf_row(arrays, 5).hi,
                    RF_NEW(call, bool, w->count),
                    0.0};
    for (size_t c = 0; c < w->count; c++) {
        d.square[c] = w->training->square[w->members[c]];
        d.lower[c] = objective->lower ? objective->lower[w->members[c]] : -INFINITY;
        d.upper[c] = objective->lower ? objective->upper[w->members[c]] : INFINITY;
    }
    for (size_t k = 0; k < lambdas.count; k++) {
        const double lambda = lambdas.values[k];
        aim_descent(w, &d, lambda);
        if (k == 0)
            rf_descent_find_twins(call, &d);
        RF_TRY(rf_descent_solve(call, &d));
        for (size_t c = 0; c < w->count; c++) {
            const size_t j = w->members[c];
            if (lambda < w->lambda)
                w->rate[j] = (d.beta[c] - w->beta[j]) / (lambda - w->lambda);
            w->beta[j] = rf_row(coefficients, c).hi[k] = d.beta[c];
        }
        w->lambda = lambda;
        kkt_residuals[k] = d.kkt_residual;
    }
    return REGFIT_OK;
}

regfit_status rf_working_set_solve(rf_call *call, rf_working_set *w, rf_lambdas lambdas,
                                   rf_mat *coefficients, double *kkt_residuals)
{
    w->count = 0;
    for (size_t j = 0; j < w->problem->design.features; j++) {
        w->members[w->count] = j;
        w->count += w->is_member[j];
    }
    *coefficients = rf_mat_new(call, w->count, lambdas.count, false);
    const rf_arena mark = rf_mark(call);
    if (w->count > w->tableau_limit) {
        rf_arena_clear(call, &w->store);
        w->has_tableau = false;
        const regfit_status status =
            solve_by_descent(call, w, lambdas, *coefficients, kkt_residuals);
        rf_rewind(call, mark);
        if (status != RF_IMPRECISE || w->count > LARGEST_TABLEAU)
            return status;
        w->tableau_limit = LARGEST_TABLEAU;
    }
    RF_TRY(solve_by_tableau(call, w, lambdas, *coefficients, kkt_residuals));
    rf_rewind(call, mark);
    return REGFIT_OK;
}
