#include "report/print.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "report/grid.h"
#include "report/values.h"

/* In a longer table, the zeros are only counted. */
enum { MOST_TERMS_WITH_ZEROS = 30 };

static bool is_ols(const json_t *report)
{
    return strcmp(text_at(report, "model", ""), "ols") == 0;
}

static void print_title(const json_t *report)
{
    text_print(stdout, model_title(report));
    if (count_at(report, "degree") != 1)
        printf(" of degree %zu", count_at(report, "degree"));
    if (json_object_get(report, "target")) {
        fputs(" for ", stdout);
        text_print(stdout, text_at(report, "target", ""));
    }
    const size_t rows = count_at(report, "rows");
    printf(" on %zu row%s", rows, plural(rows));
    if (json_object_get(report, "weight")) {
        fputs(", weighted by ", stdout);
        text_print(stdout, text_at(report, "weight", ""));
    }
    putchar('\n');
}

static void add_rule(grid *facts, const json_t *report)
{
    const json_t *curve = json_object_get(report, "curve");
    if (!json_object_get(curve, "chosen"))
        return;
    const bool one_se = strcmp(text_at(report, "rule", ""), "one-se") == 0;
    grid_add(facts, "Chosen as");
    grid_add(facts, "the %s, of %zu values tried",
             one_se ? "simplest within one standard error of the lowest error" : "lowest CV error",
             json_array_size(json_object_get(curve, "positions")));
}

static void add_penalty(grid *facts, const json_t *report)
{
    if (!is_ols(report) && json_object_get(report, "lambda")) {
        grid_add(facts, "Lambda");
        grid_add(facts, "%.*g (%s scale)", COEFFICIENT_DIGITS, number_at(report, "lambda"),
                 text_at(report, "lambda_scale", ""));
    }
    if (json_object_get(report, "l1_ratio")) {
        grid_add(facts, "L1 ratio");
        grid_add_number(facts, number_at(report, "l1_ratio"), COEFFICIENT_DIGITS);
    }
    add_rule(facts, report);
    const json_t *standardize = json_object_get(report, "standardize");
    if (standardize && (!is_ols(report) || json_object_get(report, "comparison"))) {
        grid_add(facts, "Penalty");
        grid_add(facts, json_is_true(standardize)
                            ? "on standardized columns; coefficients are in the file's units"
                            : "on the columns as they are, not standardized");
    }
}

static void add_errors(grid *facts, const json_t *report)
{
    const double error = number_at(report, "cv_error");
    if (!isnan(error)) {
        const bool nested = json_is_true(json_object_get(report, "nested"));
        grid_add(facts, nested ? "Nested CV error" : "CV error");
        grid_add(facts, "%.*g ± %.*g (mean squared; its root is %.*g)", ERROR_DIGITS, error,
                 ERROR_DIGITS, number_at(report, "cv_standard_error"), STATISTIC_DIGITS,
                 sqrt(error));
    }
    if (json_object_get(report, "plan")) {
        grid_add(facts, "Validation");
        grid_add(facts, "%s", text_at(report, "plan", ""));
    }
    const json_t *test = json_object_get(report, "test");
    if (test) {
        const size_t rows = count_at(test, "rows");
        grid_add(facts, "Test error");
        grid_add(facts, "%.*g mean squared, %.*g mean absolute, on %zu of %zu rows", ERROR_DIGITS,
                 number_at(test, "mse"), ERROR_DIGITS, number_at(test, "mae"), rows,
                 rows + count_at(test, "rows_left_out"));
    }
}

static void add_fit(grid *facts, const json_t *report)
{
    const json_t *inference = json_object_get(report, "inference");
    if (inference) {
        grid_add(facts, "R squared");
        grid_add(facts, "%.4f (adjusted %.4f)", number_at(inference, "r_squared"),
                 number_at(inference, "adjusted_r_squared"));
        grid_add(facts, "Residual SD");
        grid_add(facts, "%.*g on %.0f degrees of freedom", ERROR_DIGITS,
                 number_at(inference, "residual_sd"), number_at(inference, "degrees_of_freedom"));
    }
    const size_t terms = json_object_size(json_object_get(report, "coefficients"));
    if (json_object_get(report, "rank") && !json_object_get(report, "selection")
        && count_at(report, "rank") < terms) {
        grid_add(facts, "Rank");
        grid_add(facts, "%zu of %zu terms, so other coefficients would fit as well",
                 count_at(report, "rank"), terms);
    }
    const json_t *selection = json_object_get(report, "selection");
    if (selection) {
        const json_t *selected = json_object_get(selection, "selected");
        grid_add(facts, "Selected");
        grid_take(facts,
                  json_array_size(selected) ? join_texts(selected, "") : format_text("no column"));
    }
}

static void add_missing(grid *facts, const json_t *data)
{
    const size_t rows = count_at(data, "rows_with_missing");
    if (rows == 0)
        return;
    json_t *counts = json_array();
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach(json_object_get(data, "missing_by_column"), name, count)
        json_array_append_new(counts, json_sprintf("%.0f in %s", number_of(count), name));
    char *list = join_texts(counts, "");
    grid_add(facts, "Left out");
    grid_add(facts, "%zu row%s with a missing value (%s)", rows, plural(rows), list);
    free(list);
    json_decref(counts);
}

static void add_left_out(grid *facts, const json_t *data)
{
    add_missing(facts, data);
    const size_t weightless = count_at(data, "rows_with_zero_weight");
    if (weightless > 0) {
        grid_add(facts, "Left out");
        grid_add(facts, "%zu row%s of weight 0", weightless, plural(weightless));
    }
    const json_t *columns = json_object_get(data, "columns_left_out");
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *column = json_array_get(columns, i);
        const char *name = text_at(column, "name", "");
        const char *reason = text_at(column, "reason", "");
        grid_add(facts, "Left out");
        if (*name)
            grid_add(facts, "column %s (%s)", name, reason);
        else
            grid_add(facts, "column %zu (%s)", count_at(column, "position"), reason);
    }
}

static void add_term(grid *terms, const char *name, double coefficient, const json_t *test)
{
    grid_add(terms, "%s", name);
    grid_add_number(terms, coefficient, COEFFICIENT_DIGITS);
    grid_add_number(terms, number_at(test, "standard_error"), STATISTIC_DIGITS);
    grid_add_number(terms, number_at(test, "t"), STATISTIC_DIGITS - 1);
    grid_add_number(terms, number_at(test, "p"), STATISTIC_DIGITS - 2);
}

static void print_coefficients(const json_t *report)
{
    json_t *coefficients = json_object_get(report, "coefficients");
    const json_t *inference = json_object_get(report, "inference");
    static const char *const titles[] = {"Term", "Coefficient", "Std. error", "t", "p"};
    grid terms = {.alignments = "lrrrr"};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        grid_add(&terms, "%s", inference || i < 2 ? titles[i] : "");
    add_term(&terms, "(intercept)", number_at(report, "intercept"),
             json_object_get(inference, "intercept"));

    const bool selected = json_object_get(report, "selection") != NULL;
    const bool hide_zeros = selected || json_object_size(coefficients) > MOST_TERMS_WITH_ZEROS;
    size_t hidden = 0;
    const char *name = NULL;
    json_t *coefficient = NULL;
    json_object_foreach(coefficients, name, coefficient)
    {
        if (hide_zeros && number_of(coefficient) == 0)
            hidden++;
        else
            add_term(&terms, name, number_of(coefficient),
                     json_object_get(json_object_get(inference, "coefficients"), name));
    }
    grid_print(&terms);
    if (hidden > 0)
        printf("  and %zu term%s with coefficient 0\n", hidden, plural(hidden));
}

void print_report(const json_t *report)
{
    print_title(report);
    grid facts = {.alignments = "ll"};
    add_penalty(&facts, report);
    add_errors(&facts, report);
    add_fit(&facts, report);
    add_left_out(&facts, json_object_get(report, "data"));
    grid_print(&facts);
    print_evidence(report);
    if (json_object_get(report, "coefficients"))
        print_coefficients(report);
}
