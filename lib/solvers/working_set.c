#include "solvers/working_set.h"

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
    w.tableau_limit = LARGEST_TABLEAU;
    if (!problem->precise && prefers_descent)
        w.tableau_limit = SPARSE_TABLEAU;
    else if (!problem->precise && problem->objective.l1_ratio < 1.0)
        w.tableau_limit = rf_min(rf_max(MEMBERS_PER_ROW * rows, SMALL_TABLEAU), LARGEST_TABLEAU);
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
    w->capacity =
        rf_max(SMALLEST_CAPACITY, rf_min(w->count + w->count / 2, w->problem->design.features));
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

static regfit_status solve_by_tableau(rf_call *call, rf_working_set *w)
{
    const rf_lambdas lambdas = w->lambdas;
    RF_TRY(w->problem->precise ? start_precisely(call, w) : update_slots(call, w));
    rf_active_set *set = &w->set;
    for (size_t k = 0; k < lambdas.count; k++) {
        for (size_t s = 0; s < set->size; s++)
            if (w->slots[s] != RF_VACANT) {
                set->l1[s] = rf_penalty_at(lambdas.values[k], w->penalty.l1[w->slots[s]]);
                set->l2[s] = rf_penalty_at(lambdas.values[k], w->penalty.l2[w->slots[s]]);
            }
        RF_TRY(rf_active_set_solve(call, set));
        for (size_t s = 0; s < set->size; s++)
            if (w->slots[s] != RF_VACANT)
                w->beta[w->slots[s]] = set->beta.hi[s];
        for (size_t c = 0; c < w->count; c++)
            rf_row(w->coefficients, c).hi[k] = w->beta[w->members[c]];
        w->kkt_residuals[k] = set->kkt_residual;
    }
    return REGFIT_OK;
}

static void list_members(rf_working_set *w)
{
    w->count = 0;
    for (size_t j = 0; j < w->problem->design.features; j++) {
        w->members[w->count] = j;
        w->count += w->is_member[j];
    }
}

bool rf_working_set_needs_descent(rf_working_set *w)
{
    list_members(w);
    return w->count > w->tableau_limit;
}

static void begin_round(rf_call *call, rf_working_set *w)
{
    list_members(w);
    rf_arena *outer = rf_switch_arena(call, &w->round);
    w->coefficients = rf_mat_new(call, w->count, w->lambdas.count, false);
    rf_switch_arena(call, outer);
}

static regfit_status descend(rf_call *call, rf_working_set *const *team, size_t count)
{
    const rf_arena mark = rf_mark(call);
    const regfit_status status = rf_working_sets_descend(call, team, count);
    rf_rewind(call, mark);
    return status;
}

regfit_status rf_working_sets_solve(rf_call *call, rf_working_set *const *team, size_t count)
{
    const size_t features = team[0]->problem->design.features;
    for (size_t s = 1; s < count; s++)
        for (size_t j = 0; j < features; j++)
            team[0]->is_member[j] |= team[s]->is_member[j];
    for (size_t s = 0; s < count; s++) {
        if (s > 0)
            memcpy(team[s]->is_member, team[0]->is_member, features * sizeof(bool));
        begin_round(call, team[s]);
    }
    if (team[0]->count <= team[0]->tableau_limit)
        return solve_by_tableau(call, team[0]);

    for (size_t s = 0; s < count; s++) {
        rf_arena_clear(call, &team[s]->store);
        team[s]->has_tableau = false;
    }
    regfit_status status = descend(call, team, count);
    /* Sets that differ too much to share their columns go alone, and the tableau has the last word.
     */
    for (size_t s = 0; status == RF_IMPRECISE && s < count; s++) {
        regfit_status alone = count > 1 ? descend(call, &team[s], 1) : status;
        if (alone == RF_IMPRECISE && team[s]->count <= LARGEST_TABLEAU) {
            team[s]->tableau_limit = LARGEST_TABLEAU;
            alone = solve_by_tableau(call, team[s]);
        }
        RF_TRY(alone);
    }
    return status == RF_IMPRECISE ? REGFIT_OK : status;
}
