#include "resampling/cross_validation.h"

#include "core/threads.h"
#include "resampling/leave_one_out.h"
#include "solvers/column_routes.h"
#include "solvers/gram_route.h"
#include "solvers/solve.h"

/* Of a fit at one lambda, besides its arithmetic, in flops. */
static const double LAMBDA_OVERHEAD = 2e4;

static regfit_status fit_fold(rf_call *call, void *user, size_t split, const rf_moments *train,
                              const rf_moments *test)
{
    const rf_fold_fitter *job = user;
    const rf_demand demand = {.amplification = RF_ERROR_AMPLIFICATION,
                              .allows_dependence = rf_problem_allows_dependence(job->problem)};
    rf_fits fits = rf_fits_new(call, train->features, job->lambdas.count, train->gram.lo, false);
    RF_TRY(rf_gram_solve(call, &job->problem->objective, train, job->lambdas, &demand, &fits));
    rf_test_on_moments(call, &fits, test, rf_scorecard_row(job->card, split) + job->first_point);
    return REGFIT_OK;
}

static double fit_flops(const rf_problem *problem, rf_lambdas lambdas)
{
    const double size = (double)problem->design.features + 1.0;
    return size * size * size + (double)lambdas.count * (8.0 * size * size + LAMBDA_OVERHEAD);
}

rf_fold_visitor rf_fitting_visitor(rf_fold_fitter *fitter)
{
    return (rf_fold_visitor){fit_fold, fitter, fit_flops(fitter->problem, fitter->lambdas)};
}

/* The general route: fit the training rows as any rows are fitted, and predict the others. */
static regfit_status refit_split(rf_call *call, void *user, size_t split, rf_rows train,
                                 rf_rows test)
{
    const rf_fold_fitter *job = user;
    const rf_problem *problem = job->problem;
    rf_problem training = rf_problem_on_rows(problem, train);
    rf_fits fits;
    regfit_status status = rf_attempt_solve(
        call, &training, job->lambdas, (rf_demand){.amplification = RF_ERROR_AMPLIFICATION}, &fits);
    if (status == REGFIT_OK)
        status = rf_test_on_rows(call, &fits, &problem->design, test,
                                 rf_scorecard_row(job->card, split) + job->first_point);
    rf_problem_end(call, &training);
    return status;
}

typedef struct batch {
    const rf_fold_fitter *fitter;
    size_t count, splits[RF_SETS_IN_HAND];
    rf_rows train[RF_SETS_IN_HAND], test[RF_SETS_IN_HAND];
} batch;

static void tally_solution(rf_call *call, void *user, const rf_solution *solution)
{
    const batch *b = user;
    const rf_rows test = b->test[solution->set];
    const rf_arena mark = rf_mark(call);
    double *residuals = RF_NEW(call, double, test.count);
    for (size_t i = 0; i < test.count; i++)
        residuals[i] = *rf_row(solution->residuals, test.index[i]).hi;
    rf_tally *tally = rf_scorecard_row(b->fitter->card, b->splits[solution->set])
                      + b->fitter->first_point + solution->lambda;
    rf_tally_residuals(call, tally, 1, (rf_mat){residuals, NULL, 1},
                       rf_row_weights(call, b->fitter->problem->design.data, test), test.count);
    rf_rewind(call, mark);
}

static regfit_status fit_in_batches(rf_call *call, const rf_fold_fitter *fitter,
                                    const rf_splits *splits)
{
    const regfit_dataset *data = fitter->problem->design.data;
    const size_t batches = (splits->count + RF_SETS_IN_HAND - 1) / RF_SETS_IN_HAND;
    const rf_span whole = call->span;
    for (size_t n = 0; n < batches; n++) {
        const rf_arena mark = rf_mark(call);
        batch b = {.fitter = fitter};
        for (size_t s = rf_part_start(splits->count, n, batches);
             s < rf_part_start(splits->count, n + 1, batches); s++) {
            rf_splits_rows(call, splits, s, &b.train[b.count], &b.test[b.count]);
            if (!rf_has_weight(data, b.test[b.count]))
                continue;
            if (!rf_has_weight(data, b.train[b.count]))
                return rf_refuse_weightless_training(call->ctx, s);
            b.splits[b.count++] = s;
        }
        rf_narrow_to_step(call, whole, n, batches);
        if (b.count > 0)
            RF_TRY(rf_column_paths(call, fitter->problem, b.train, b.count, fitter->lambdas,
                                   (rf_sink){tally_solution, &b}));
        rf_rewind(call, mark);
    }
    call->span = whole;
    return REGFIT_OK;
}

static regfit_status fit_splits(rf_call *call, rf_problem *problem, const rf_splits *splits,
                                rf_fold_fitter *fitter)
{
    const size_t rows = rf_splits_training_size(splits);
    const rf_route route = rf_problem_route(problem, rows, fitter->lambdas.values[0]);
    if (route == RF_ROUTE_WORKING_SET || route == RF_ROUTE_CONJUGATE)
        return fit_in_batches(call, fitter, splits);
    const rf_fold_visitor visitor = rf_fitting_visitor(fitter);
    if (route == RF_ROUTE_GRAM && rf_splits_are_partitions(splits))
        return rf_visit_splits(call, problem, splits, &visitor);
    const double features = (double)problem->design.features,
                 smaller = rf_smaller(features, (double)rows);
    const double flops =
        features * (double)rows * smaller + (double)fitter->lambdas.count * LAMBDA_OVERHEAD;
    return rf_for_each_split(call, splits, problem->design.data, flops, refit_split, fitter);
}

static regfit_status attempt(rf_call *call, rf_problem *problem, const rf_splits *splits,
                             rf_lambdas lambdas, bool keeps_splits, regfit_curve *curve)
{
    rf_scorecard card = {0};
    if (splits->plan->kind == RF_PLAN_LEAVE_ONE_OUT)
        RF_TRY(rf_leave_one_out(call, problem, lambdas, keeps_splits, &card));
    if (!card.tallies) {
        card = rf_scorecard_new(call, splits->count, splits->repeats, lambdas.count);
        const size_t leading = rf_leading_lambdas(&problem->objective, lambdas);
        RF_TRY(fit_splits(call, problem, splits,
                          &(rf_fold_fitter){problem, {lambdas.values, leading}, &card, 0}));
        const rf_lambdas zeros = {lambdas.values + leading, lambdas.count - leading};
        if (zeros.count > 0)
            RF_TRY(fit_splits(call, problem, splits,
                              &(rf_fold_fitter){problem, zeros, &card, leading}));
    }
    if (!problem->precise && rf_scorecard_is_imprecise(&card))
        return RF_IMPRECISE;
    return rf_scorecard_curve(call, &card, keeps_splits, curve);
}

regfit_status rf_cross_validate(rf_call *call, rf_problem *problem, const rf_splits *splits,
                                rf_lambdas lambdas, bool keeps_rows, regfit_curve *curve)
{
    RF_RETURN_ESCALATING(
        call, problem,
        attempt(call, problem, splits, lambdas, rf_keeps_splits(splits, keeps_rows), curve));
}
