#include "solvers/ridge.h"

#include "solvers/least_squares.h"
#include "solvers/spectrum.h"

/* The least-squares solution of a singular system: solves for the part of b that is in range. */
static regfit_status solve_in_range(rf_call *call, const rf_ridge_system *system, rf_elimination *e,
                                    rf_vec beta)
{
    const size_t size = e->features;
    const rf_vec b = rf_vec_new(call, size + 1, true), product = rf_vec_new(call, size + 1, true);
    rf_copy(b, rf_row(system->normal->gram, size), size);
    RF_TRY(rf_project_out(call, e, NULL, b));
    for (size_t j = 0; j < size; j++)
        if (!rf_tableau_is_active(&e->tableau, j))
            rf_set(b, j, rf_dd_of(0.0));
    rf_tableau_apply(&e->tableau, product, b);
    for (size_t j = 0; j < size; j++)
        if (rf_tableau_is_active(&e->tableau, j))
            rf_set(beta, j, rf_dd_neg(rf_get(product, j)));
    return REGFIT_OK;
}

/* The trace of inv(G + ridge) G. */
static double hat_trace(rf_elimination *e, const double *ridge)
{
    double trace = (double)e->rank;
    rf_tableau_settle(&e->tableau);
    for (size_t j = 0; j < e->features; j++)
        if (rf_tableau_is_active(&e->tableau, j))
            trace += ridge[j] * rf_diagonal(e->tableau.base, j);
    return rf_larger(trace, 0.0);
}

regfit_status rf_ridge_solve(rf_call *call, const rf_ridge_system *system, double lambda,
                             const rf_demand *demand, rf_fits *fits, size_t k)
{
    const rf_moments *normal = system->normal;
    const size_t y = normal->features;
    const rf_arena mark = rf_mark(call);
    const rf_vec ridge = rf_vec_new(call, y + 1, false),
                 beta = rf_vec_new(call, y, normal->gram.lo);
    for (size_t j = 0; lambda > 0.0 && j < y; j++)
        ridge.hi[j] = rf_penalty_at(lambda, system->l2[j]);
    rf_elimination e;
    RF_TRY(rf_eliminate(call, normal, ridge.hi, system->metric, demand->amplification, &e));
    if ((e.rank < y && !demand->allows_dependence)
        || e.amplification > system->largest_amplification)
        return RF_IMPRECISE;
    if (e.nullity > 0 && system->is_dual)
        RF_TRY(solve_in_range(call, system, &e, beta));
    else
        RF_TRY(rf_least_norm_solution(call, &e, system->metric, beta));
    if (demand->exact_residuals && !beta.lo
        && e.amplification * rf_moments_square(normal, y)
               > RF_ERROR_AMPLIFICATION * e.tableau.column.hi[y])
        return RF_IMPRECISE;
    rf_fits_set(fits, k, beta);
    fits->ranks[k] = e.rank;
    if (fits->degrees_of_freedom)
        fits->degrees_of_freedom[k] = lambda > 0.0 ? hat_trace(&e, ridge.hi) : (double)e.rank;
    rf_rewind(call, mark);
    return REGFIT_OK;
}

static void solve_by_spectrum(rf_call *call, const rf_spectrum *s, rf_lambdas lambdas,
                              rf_fits *fits)
{
    rf_spectrum_solve(call, s, lambdas, fits->features, fits->coefficients);
    for (size_t k = s->first; k < s->end; k++) {
        fits->ranks[k] = s->count;
        if (!fits->degrees_of_freedom)
            continue;
        fits->degrees_of_freedom[k] = 0.0;
        for (size_t v = 0; v < s->count; v++)
            fits->degrees_of_freedom[k] +=
                s->data[v] / (s->data[v] + lambdas.values[k] * s->penalty[v]);
    }
}

regfit_status rf_ridge_path(rf_call *call, const rf_ridge_system *system, rf_lambdas lambdas,
                            const rf_demand *demand, rf_fits *fits)
{
    const bool precise = system->normal->gram.lo;
    for (size_t end = lambdas.count; end > 0;) {
        const rf_arena mark = rf_mark(call);
        rf_spectrum spectrum;
        regfit_status status = RF_IMPRECISE;
        if (end >= RF_LAMBDAS_PER_SPECTRUM && !(precise && system->is_dual))
            status =
                rf_spectrum_new(call, system->normal, system->l2, lambdas, end, false, &spectrum);
        if (status == REGFIT_OK) {
            solve_by_spectrum(call, &spectrum, lambdas, fits);
            end = spectrum.first;
        } else if (status == RF_IMPRECISE) {
            end--;
            status = rf_ridge_solve(call, system, lambdas.values[end], demand, fits, end);
        }
        RF_TRY(status);
        rf_rewind(call, mark);
        RF_TRY(rf_progress(call, 1.0 - (double)end / (double)lambdas.count));
    }
    return REGFIT_OK;
}
