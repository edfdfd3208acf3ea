#include "resampling/refits.h"

/* Of a fit with its tuning, besides the passes over the rows, in flops. */
static const double FIT_OVERHEAD = 5e5;

static regfit_status test_on_stream(rf_call *call, const regfit_model *model,
                                    const rf_design *inputs, rf_rows rows, rf_tally *tally)
{
    rf_fits fit = rf_fits_new(call, inputs->features, 1, true, false);
    rf_set(fit.intercepts, 0, model->polynomial[0]);
    for (size_t j = 0; j < model->basis.features; j++)
        rf_set(rf_row(fit.coefficients, j), 0, model->polynomial[j + 1]);
    fit.center.hi[fit.features] = model->intercept;
    return rf_test_on_rows(call, &fit, inputs, rows, tally);
}

regfit_status rf_test_model(rf_call *call, const regfit_model *model, const rf_design *inputs,
                            rf_rows rows, rf_tally *tally)
{
    const regfit_dataset *data = inputs->data;
    if (data->storage == RF_STREAM)
        return test_on_stream(call, model, inputs, rows, tally);
    const rf_arena mark = rf_mark(call);
    double *residuals = RF_NEW(call, double, rows.count);
    RF_TRY(rf_model_predict(call, model, inputs, rows, residuals));
    for (size_t i = 0; i < rows.count; i++)
        residuals[i] -= data->y[rf_row_at(rows, i)];
    rf_tally_residuals(call, tally, 1, (rf_mat){residuals, NULL, 1},
                       rf_row_weights(call, data, rows), rows.count);
    rf_rewind(call, mark);
    return REGFIT_OK;
}

typedef struct job {
    const rf_refitter *refitter;
    rf_scorecard test, train;
    atomic_size_t *counts, fitted;
} job;

static regfit_status refit(rf_call *call, void *user, size_t split, rf_rows train, rf_rows test)
{
    job *j = user;
    const rf_refitter *refitter = j->refitter;
    regfit_model model;
    RF_TRY(refitter->fit(call, refitter->user, train, &model));
    rf_narrow(call, call->span, 1.0, 1.0);
    RF_TRY(rf_test_model(call, &model, refitter->inputs, test, rf_scorecard_row(&j->test, split)));
    if (refitter->tests_training_rows)
        RF_TRY(rf_test_model(call, &model, refitter->inputs, train,
                             rf_scorecard_row(&j->train, split)));
    for (size_t f = 0; f < rf_min(refitter->features, model.basis.features); f++)
        if (model.coefficients[f] != 0.0)
            atomic_fetch_add(&j->counts[f], 1);
    atomic_fetch_add(&j->fitted, 1);
    return REGFIT_OK;
}

regfit_status rf_refitted_error(rf_call *call, const rf_refitter *refitter, const rf_splits *splits,
                                regfit_curve *curve)
{
    job j = {refitter, rf_scorecard_new(call, splits->count, splits->repeats, 1),
             rf_scorecard_new(call, splits->count, splits->repeats, 1),
             RF_ZEROS(call, atomic_size_t, refitter->features), 0};
    const double size = (double)refitter->inputs->features + 8.0;
    RF_TRY(rf_for_each_split(call, splits, refitter->inputs->data,
                             (double)splits->rows.count * size * size + FIT_OVERHEAD, refit, &j));
    RF_TRY(rf_scorecard_curve(call, &j.test, rf_keeps_splits(splits, refitter->keeps_rows), curve));
    if (refitter->tests_training_rows) {
        regfit_curve training;
        RF_TRY(rf_scorecard_curve(call, &j.train, false, &training));
        curve->training_errors = training.errors;
        curve->training_standard_errors = training.standard_errors;
    }
    curve->features = refitter->features;
    curve->frequencies = refitter->features ? RF_NEW(call, double, refitter->features) : NULL;
    for (size_t f = 0; f < refitter->features; f++)
        curve->frequencies[f] = (double)atomic_load(&j.counts[f]) / (double)atomic_load(&j.fitted);
    return REGFIT_OK;
}

typedef struct tuned {
    const rf_procedure *procedure;
    const rf_problem *problem;
} tuned;

static regfit_status tune_on_rows(rf_call *call, const void *user, rf_rows rows,
                                  regfit_model *model)
{
    const tuned *t = user;
    rf_problem problem = rf_problem_on_rows(t->problem, rows);
    const regfit_status status = rf_tune(call, t->procedure, &problem, model, NULL);
    rf_problem_end(call, &problem);
    return status;
}

regfit_status rf_tuned_error(rf_call *call, const rf_procedure *procedure, rf_problem *problem,
                             const rf_splits *splits, regfit_curve *curve)
{
    const regfit_spec *spec = procedure->spec;
    if (rf_spec_fixes_lambda(spec) && !spec->l1_ratios)
        return rf_cross_validate(call, problem, splits, (rf_lambdas){&spec->value, 1},
                                 spec->keeps_row_errors, curve);
    const tuned t = {procedure, problem};
    const rf_refitter refitter = {.fit = tune_on_rows,
                                  .user = &t,
                                  .inputs = procedure->inputs,
                                  .keeps_rows = spec->keeps_row_errors};
    return rf_refitted_error(call, &refitter, splits, curve);
}
