#include "recipe.h"

#include "calls.h"

double l1_share(const recipe *how)
{
    return how->method == REGFIT_ELASTIC_NET ? how->l1_ratio : how->method == REGFIT_LASSO;
}

static void set_penalty(regfit_spec *spec, const recipe *how)
{
    regfit_context *ctx = context();
    OK(regfit_spec_set_lambda_scale(ctx, spec, how->scale));
    if (how->grid_count)
        OK(regfit_spec_set_grid(ctx, spec, how->grid, how->grid_count));
    else if (!how->automatic_grid)
        OK(regfit_spec_set_lambda(ctx, spec, how->lambda));
    if (how->l1_ratio_count)
        OK(regfit_spec_set_l1_ratios(ctx, spec, how->l1_ratios, how->l1_ratio_count));
    else if (how->method == REGFIT_ELASTIC_NET)
        OK(regfit_spec_set_l1_ratios(ctx, spec, &how->l1_ratio, 1));
    if (how->factors)
        OK(regfit_spec_set_penalty_factors(ctx, spec, how->factors, how->features));
}

static void set_search(regfit_spec *spec, const recipe *how, size_t rows)
{
    regfit_context *ctx = context();
    OK(regfit_spec_set_selection(ctx, spec, how->search, how->criterion));
    OK(regfit_spec_set_stop(ctx, spec, how->stop));
    OK(regfit_spec_set_minimum_gain(ctx, spec, how->minimum_gain));
    if (how->sized)
        OK(regfit_spec_set_size(ctx, spec, how->size));
    if (how->groups)
        OK(regfit_spec_set_feature_groups(ctx, spec, how->groups, how->features));
    OK(regfit_spec_set_forced_features(ctx, spec, how->forced_in, how->forced_in_count,
                                       how->forced_out, how->forced_out_count));
    OK(regfit_spec_set_selection_plan(ctx, spec, plan_of(&how->selection_plan, rows)));
}

regfit_spec *spec_of(const recipe *how, size_t rows)
{
    regfit_context *ctx = context();
    regfit_spec *spec = new_spec(how->method);
    OK(regfit_spec_set_intercept(ctx, spec, !how->no_intercept));
    OK(regfit_spec_set_standardize(ctx, spec, how->standardize));
    if (how->lower || how->upper)
        OK(regfit_spec_set_bounds(ctx, spec, how->lower, how->upper, how->features));
    if (how->polynomial) {
        const size_t highest = how->highest_degree ? how->highest_degree : how->degree;
        OK(regfit_spec_set_degrees(ctx, spec, how->degree, highest));
        OK(regfit_spec_set_interactions(ctx, spec, !how->no_interactions));
    }
    if (how->method != REGFIT_OLS)
        set_penalty(spec, how);
    if (how->search != REGFIT_SEARCH_NONE)
        set_search(spec, how, rows);
    OK(regfit_spec_set_rule(ctx, spec, how->rule));
    OK(regfit_spec_set_tuning_plan(ctx, spec, plan_of(&how->tuning_plan, rows)));
    OK(regfit_spec_set_keep_row_errors(ctx, spec, 1));
    return spec;
}

static const char *when(bool condition, const char *text)
{
    return condition ? text : "";
}

static const char *describe_search(const recipe *how)
{
    static const char *const searches[] = {"", "forward", "backward", "best subset"};
    static const char *const criteria[] = {"CV", "Cp", "AIC", "BIC"};
    static const char *const stops[] = {"no gain", "size", "minimum", "one SE"};
    return test_format(", %s by %s, stop at %s%s%s%s%s%s%s", searches[how->search],
                       criteria[how->criterion], stops[how->stop],
                       when(how->sized, test_format(", size %zu", how->size)),
                       when(how->minimum_gain != 0, test_format(", gain %g", how->minimum_gain)),
                       when(how->groups, ", groups"), when(how->forced_in_count, ", forced in"),
                       when(how->forced_out_count, ", forced out"),
                       when(how->selection_plan.kind,
                            test_format(", selects by %s", plan_name(how->selection_plan.kind))));
}

const char *describe_recipe(const recipe *how)
{
    static const char *const methods[] = {"OLS", "ridge", "LASSO", "elastic net"};
    const char *lambda = how->automatic_grid ? ", automatic grid"
                         : how->grid_count   ? test_format(", grid of %zu", how->grid_count)
                                             : test_format(", lambda %g", how->lambda);
    return test_format(
        "%s%s%s%s%s%s%s%s%s%s%s%s", methods[how->method], when(how->method != REGFIT_OLS, lambda),
        when(how->l1_ratio_count, ", l1 ratios"), when(how->scale, ", mean scale"),
        when(how->no_intercept, ", no intercept"), when(how->standardize, ", standardize"),
        when(how->factors, ", factors"), when(how->lower || how->upper, ", bounds"),
        when(how->polynomial, test_format(", degrees %zu %zu", how->degree, how->highest_degree)),
        when(how->rule, ", one SE"),
        when(how->tuning_plan.kind, test_format(", tunes by %s", plan_name(how->tuning_plan.kind))),
        when(how->search, describe_search(how)));
}
