#include "commands/spec.h"

#include "base/library.h"
#include "base/memory.h"
#include "data/columns.h"

/* Standard errors take a features x features matrix, in the saved model too. */
enum { MOST_FEATURES_WITH_INFERENCE = 1000 };

enum { HIGHEST_DEFAULT_DEGREE = 10, MOST_DEFAULT_FEATURES = 500 };

static double count_monomials(size_t inputs, size_t degree, bool interactions)
{
    if (!interactions)
        return (double)inputs * (double)degree;
    double count = 1;
    for (size_t power = 1; power <= degree; power++)
        count *= (double)(inputs + power) / (double)power;
    return count - 1;
}

/* As far as the rows can support, but at least to squares. */
static size_t default_highest_degree(const options *given, const training *set)
{
    const double most = fmin((double)set->rows * 0.75, MOST_DEFAULT_FEATURES);
    size_t degree = 2;
    while (degree < HIGHEST_DEFAULT_DEGREE
           && count_monomials(set->inputs.input_count, degree + 1, !given->no_interactions) <= most)
        degree++;
    return degree;
}

static void set_degrees(regfit_spec *spec, const options *given, const training *set)
{
    if (given->command == COMMAND_DEGREE) {
        const size_t highest = given->degree ? given->degree : default_highest_degree(given, set);
        check(regfit_spec_set_degrees(library(), spec, given->no_intercept, highest));
    } else if (given->degree) {
        check(regfit_spec_set_degrees(library(), spec, given->degree, given->degree));
    }
    check(regfit_spec_set_interactions(library(), spec, !given->no_interactions));
}

static void set_penalty(regfit_spec *spec, const options *given, regfit_method method)
{
    const number_list *lambdas = &given->lambdas;
    check(regfit_spec_set_standardize(library(), spec, !given->no_standardize));
    check(regfit_spec_set_lambda_scale(library(), spec, (regfit_lambda_scale)given->lambda_scale));
    if (lambdas->count == 1 && given->command != COMMAND_PATH)
        check(regfit_spec_set_lambda(library(), spec, lambdas->items[0]));
    else if (lambdas->count > 0)
        check(regfit_spec_set_grid(library(), spec, lambdas->items, lambdas->count));
    if (method == REGFIT_ELASTIC_NET && given->l1_ratios.count > 0)
        check(regfit_spec_set_l1_ratios(library(), spec, given->l1_ratios.items,
                                        given->l1_ratios.count));
}

static void set_stop(regfit_spec *spec, const options *given, size_t columns)
{
    if (given->size > columns)
        fail("--size %zu is more than the %zu columns to select from", given->size, columns);
    if (given->size) {
        check(regfit_spec_set_size(library(), spec, given->size));
        check(regfit_spec_set_stop(library(), spec, REGFIT_STOP_AT_SIZE));
    } else if (given->one_se) {
        check(regfit_spec_set_stop(library(), spec, REGFIT_STOP_ONE_SE));
    } else if (given->stop != UNSET) {
        check(regfit_spec_set_stop(library(), spec, (regfit_stop)given->stop));
    }
}

static void set_selection(regfit_spec *spec, const options *given, const schema *inputs)
{
    bool *keep = columns_mark(&inputs->names, &given->keep, "the set to select from");
    int64_t *groups = allocate(inputs->input_count, sizeof *groups);
    size_t *forced = allocate(inputs->names.count, sizeof *forced);
    size_t forced_count = 0;
    size_t group_count = 0;
    for (size_t i = 0; i < inputs->names.count; i++) {
        const variable *column = &inputs->variables[i];
        for (size_t k = 0; k < column->input_count; k++)
            groups[column->first_input + k] = (int64_t)i;
        group_count += column->input_count > 0;
        if (keep[i] && column->input_count > 0)
            forced[forced_count++] = column->first_input;
    }
    check(regfit_spec_set_selection(library(), spec, (regfit_search)given->search,
                                    (regfit_criterion)given->criterion));
    if (group_count < inputs->input_count)
        check(regfit_spec_set_feature_groups(library(), spec, groups, inputs->input_count));
    check(regfit_spec_set_forced_features(library(), spec, forced, forced_count, NULL, 0));
    set_stop(spec, given, group_count);
    free(keep);
    free(groups);
    free(forced);
}

static bool wants_inference(const options *given, const training *set)
{
    const double features = count_monomials(
        set->inputs.input_count, given->degree ? given->degree : 1, !given->no_interactions);
    return (given->command == COMMAND_FIT || given->command == COMMAND_CV)
           && features <= MOST_FEATURES_WITH_INFERENCE && features + 1.5 < (double)set->rows;
}

regfit_spec *spec_build(const options *given, const training *set, regfit_method method)
{
    regfit_spec *spec = NULL;
    check(regfit_spec_new(library(), method, &spec));
    check(regfit_spec_set_intercept(library(), spec, !given->no_intercept));
    set_degrees(spec, given, set);
    if (method == REGFIT_OLS)
        check(regfit_spec_set_inference(library(), spec, wants_inference(given, set)));
    else
        set_penalty(spec, given, method);
    if (given->one_se)
        check(regfit_spec_set_rule(library(), spec, REGFIT_RULE_ONE_SE));
    if (given->command == COMMAND_SELECT)
        set_selection(spec, given, &set->inputs);
    return spec;
}
