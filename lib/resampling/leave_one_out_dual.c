/* With A the inverse of ZZ' + lambda, a row's held-out residual is alpha / A_ii. Both shrink
 * together as lambda goes to 0, so unlike e / (1 - h) this does not cancel. */
#include "resampling/leave_one_out.h"
#include "solvers/dual.h"
#include "solvers/spectrum.h"

static regfit_status sum_spectra(rf_call *call, const rf_dual *dual, rf_lambdas lambdas,
                                 rf_mat alphas, rf_mat diagonals)
{
    const size_t rows = dual->rows.count;
    for (size_t end = lambdas.count; end > 0;) {
        const rf_arena mark = rf_mark(call);
        rf_spectrum s;
        RF_TRY(rf_spectrum_new(call, &dual->normal, dual->l2, lambdas, end, true, &s));
        rf_multiply(alphas, 1.0, rf_transposed(s.basis),
                    rf_spectrum_weights(call, &s, lambdas, true), rows, lambdas.count, s.count);
        rf_scale_each(rf_row(s.basis, 0), rf_dd_of(1.0), rf_row(s.basis, 0), rf_row(s.basis, 0),
                      s.count * s.basis.stride);
        rf_multiply(diagonals, 1.0, rf_transposed(s.basis),
                    rf_spectrum_weights(call, &s, lambdas, false), rows, lambdas.count, s.count);
        end = s.first;
        rf_rewind(call, mark);
    }
    return REGFIT_OK;
}

regfit_status rf_loo_by_dual(rf_call *call, const rf_problem *problem, double constant_weight,
                             rf_lambdas lambdas, rf_mat *residuals)
{
    rf_dual dual;
    RF_TRY(rf_dual_new(call, problem, problem->rows, &dual));
    const size_t rows = dual.rows.count;
    if (rows < 2)
        return rf_refuse_weightless_training(call->ctx, 0);
    for (size_t i = 0; i < rows; i++)
        dual.l2[i] = constant_weight;
    const rf_mat alphas = rf_mat_new(call, rows, lambdas.count, false),
                 diagonals = rf_mat_new(call, rows, lambdas.count, false);
    const regfit_status status = sum_spectra(call, &dual, lambdas, alphas, diagonals);
    if (status != REGFIT_OK)
        return status == RF_IMPRECISE && problem->precise ? REGFIT_OK : status;

    const rf_mat found = rf_mat_new(call, problem->rows.count, lambdas.count, false);
    for (size_t position = 0, i = 0; position < problem->rows.count; position++) {
        const double weight = rf_weight(problem->design.data, rf_row_at(problem->rows, position));
        for (size_t k = 0; weight > 0.0 && k < lambdas.count; k++) {
            /* The direction of the intercept has no penalty, so its part of A is 0. */
            const double filled =
                dual.filler > 0.0
                    ? weight / dual.weight.hi / (dual.filler + lambdas.values[k] * constant_weight)
                    : 0.0;
            const double diagonal = rf_row(diagonals, i).hi[k];
            if (!(diagonal - filled > RF_LEAST_SLACK * diagonal))
                return REGFIT_OK;
            rf_row(found, position).hi[k] =
                rf_row(alphas, i).hi[k] / (diagonal - filled) / sqrt(weight);
        }
        i += weight > 0.0;
    }
    *residuals = found;
    return REGFIT_OK;
}
