/* Leave-one-out errors of every move (Pahikkala and others, 2010). Moving feature j changes a row's
 * residual by -d u_j and its leverage by w u_j^2 / T_jj, and one product gives all the u_j. */
#include "core/threads.h"
#include "resampling/leave_one_out.h"
#include "selection/stepper.h"

enum { BLOCK_DOUBLES = 16384, MOST_BLOCK_ROWS = 256 };

typedef struct job {
    const rf_stepper *stepper;
    rf_vec steps, ones;
    double *inverse_pivots; /* 0, like the step, for a feature that adds nothing */
    size_t tasks;
    rf_mat sums, least_slack; /* for each task, for each feature */
} job;

static void add_row(const job *j, size_t task, rf_vec u, rf_vec residuals, double weight,
                    double slack)
{
    const size_t y = j->stepper->regressions->size - 1;
    double *restrict sums = rf_row(j->sums, task).hi, *restrict least =
                                                          rf_row(j->least_slack, task).hi;
    rf_scale_each(residuals, rf_dd_of(-1.0), u, j->steps, y);
    rf_add_scaled(residuals, rf_get(u, y), j->ones, y);
    for (size_t f = 0; f < y; f++) {
        const double left = slack - weight * u.hi[f] * (u.hi[f] * j->inverse_pivots[f]);
        const double held_out = residuals.hi[f] / left;
        sums[f] += weight * held_out * held_out;
        least[f] = rf_smaller(least[f], left);
    }
}

static regfit_status run_task(rf_call *call, void *argument, size_t task)
{
    const job *j = argument;
    const rf_problem *problem = j->stepper->problem;
    const rf_regression *r = j->stepper->regressions;
    const size_t step = rf_min(rf_padded(BLOCK_DOUBLES / r->size + 1), MOST_BLOCK_ROWS),
                 end = rf_part_start(problem->rows.count, task + 1, j->tasks);
    const rf_mat u = rf_mat_reserve(call, step, r->size, r->precise);
    const rf_vec leverages = rf_vec_new(call, step, false),
                 residuals = rf_vec_new(call, r->size, r->precise);
    const double of_mean = problem->objective.intercept ? 1.0 / r->weight : 0.0;
    for (size_t f = 0; f < r->size; f++)
        rf_row(j->least_slack, task).hi[f] = 1.0;
    const rf_arena mark = rf_mark(call);
    for (size_t first = rf_part_start(problem->rows.count, task, j->tasks); first < end;
         first += step) {
        const rf_loo_rows rows =
            rf_loo_load(call, problem, j->stepper->center, first, rf_min(step, end - first));
        rf_regression_transform(call, r, rows.block, rows.count, u, leverages);
        for (size_t i = 0; i < rows.count; i++)
            if (rows.weights[i] > 0.0)
                add_row(j, task, rf_row(u, i), residuals, rows.weights[i],
                        1.0 - rows.weights[i] * (of_mean + leverages.hi[i]));
        rf_rewind(call, mark);
        RF_TRY(rf_poll(call));
    }
    return REGFIT_OK;
}

regfit_status rf_stepper_score_rows(rf_call *call, const rf_stepper *stepper, const rf_units *units,
                                    const size_t *listed, size_t count, double *errors)
{
    const rf_regression *r = stepper->regressions;
    const rf_arena mark = rf_mark(call);
    const size_t tasks = rf_threads_for(call, (double)(stepper->problem->rows.count * r->size)
                                                  * (2.0 * (double)r->count + 100.0));
    job j = {stepper,
             rf_vec_new(call, r->size, r->precise),
             rf_ones(call, r->size),
             rf_doubles(call, r->size),
             tasks,
             rf_mat_new(call, tasks, r->size, false),
             rf_mat_new(call, tasks, r->size, false)};
    for (size_t f = 0; f + 1 < r->size; f++)
        if (rf_regression_judge(r, f) == RF_MOVES) {
            rf_set(j.steps, f, rf_over(rf_get(r->with_y, f), rf_get(r->pivots, f), r->precise));
            j.inverse_pivots[f] = 1.0 / r->pivots.hi[f];
        }
    RF_TRY(rf_parallel(call, tasks, tasks, run_task, &j));
    for (size_t c = 0; c < count; c++) {
        const size_t first = units->start[listed[c]], f = units->features[first];
        double sum = units->start[listed[c] + 1] == first + 1 && !isnan(errors[c]) ? 0.0 : NAN;
        for (size_t task = 0; task < tasks; task++)
            sum += rf_row(j.least_slack, task).hi[f] >= RF_LEAST_SLACK ? rf_row(j.sums, task).hi[f]
                                                                       : NAN;
        errors[c] = sum < RF_PRECISE_NOISE * RF_RESIDUAL_SCALE * r->scale ? 0.0 : sum / r->weight;
    }
    rf_rewind(call, mark);
    return REGFIT_OK;
}
