#include <stdbool.h>
#include <string.h>

#include "report/grid.h"
#include "report/print.h"
#include "report/values.h"

enum { PATH_ROWS = 12, MOST_NAMES_IN_A_ROW = 6 };

static grid titled_grid(const char *alignments, const char *const *titles)
{
    grid table = {.alignments = alignments};
    for (size_t i = 0; alignments[i]; i++)
        grid_add(&table, "%s", titles[i]);
    return table;
}

static void mark_chosen(grid *table, bool chosen)
{
    grid_add(table, "%s", chosen ? "<- chosen" : "");
}

static size_t count_nonzero(json_t *coefficients)
{
    size_t count = 0;
    const char *name = NULL;
    json_t *coefficient = NULL;
    json_object_foreach(coefficients, name, coefficient) count += number_of(coefficient) != 0;
    return count;
}

static void print_comparison(const json_t *comparison, const char *chosen)
{
    static const char *const titles[] = {"Model", "Lambda", "CV error", "Std. error", "Terms", ""};
    grid table = titled_grid("lrrrrl", titles);
    for (size_t i = 0; i < json_array_size(comparison); i++) {
        const json_t *entry = json_array_get(comparison, i);
        grid_add(&table, "%s", model_title(entry));
        grid_add_number(&table, number_at(entry, "lambda"), COEFFICIENT_DIGITS);
        grid_add_number(&table, number_at(entry, "cv_error"), ERROR_DIGITS);
        grid_add_number(&table, number_at(entry, "cv_standard_error"), ERROR_DIGITS);
        grid_add(&table, "%zu", count_nonzero(json_object_get(entry, "coefficients")));
        mark_chosen(&table, strcmp(text_at(entry, "model", ""), chosen) == 0);
    }
    grid_print(&table);
}

static void print_trace(const json_t *selection)
{
    const char *const titles[] = {"Columns", "Step", score_title(selection), ""};
    grid table = titled_grid("rlrl", titles);
    const json_t *steps = json_object_get(selection, "steps");
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        grid_add(&table, "%zu", count_at(step, "size"));
        grid_take(&table, step_title(steps, i));
        grid_add_number(&table, number_at(step, "score"), ERROR_DIGITS);
        mark_chosen(&table, i == count_at(selection, "chosen"));
    }
    grid_print(&table);
}

static void print_curve(const json_t *curve)
{
    const bool trained = json_object_get(curve, "training_errors") != NULL;
    const char *const titles[] = {axis_title(curve), "CV error", "Std. error",
                                  trained ? "Training error" : "", ""};
    grid table = titled_grid("rrrrl", titles);
    for (size_t i = 0; i < json_array_size(json_object_get(curve, "positions")); i++) {
        grid_add_number(&table, number_in(curve, "positions", i), 15);
        grid_add_number(&table, number_in(curve, "errors", i), ERROR_DIGITS);
        grid_add_number(&table, number_in(curve, "standard_errors", i), ERROR_DIGITS);
        grid_add_number(&table, number_in(curve, "training_errors", i), ERROR_DIGITS);
        mark_chosen(&table, (double)i == number_at(curve, "chosen"));
    }
    grid_print(&table);
}

/* The terms at a point, and the names of those that were 0 at the point `before`. */
static void add_path_terms(grid *table, json_t *coefficients, size_t point, size_t before)
{
    size_t terms = 0;
    size_t entered = 0;
    json_t *names = json_array();
    const char *name = NULL;
    json_t *series = NULL;
    json_object_foreach(coefficients, name, series)
    {
        if (number_of(json_array_get(series, point)) == 0)
            continue;
        terms++;
        const bool is_new = point == 0 || number_of(json_array_get(series, before)) == 0;
        if (is_new && entered++ < MOST_NAMES_IN_A_ROW)
            json_array_append_new(names, json_string(name));
    }
    if (entered > MOST_NAMES_IN_A_ROW)
        json_array_append_new(names, json_sprintf("%zu more", entered - MOST_NAMES_IN_A_ROW));
    grid_add(table, "%zu", terms);
    grid_take(table, join_texts(names, ""));
    json_decref(names);
}

static void print_path(const json_t *path)
{
    static const char *const titles[] = {"Lambda", "Training error", "Terms", "New terms"};
    grid table = titled_grid("rrrl", titles);
    const size_t count = json_array_size(json_object_get(path, "lambdas"));
    const size_t rows = count < PATH_ROWS ? count : PATH_ROWS;
    size_t before = 0;
    for (size_t row = 0; row < rows; row++) {
        const size_t point = row == 0 ? 0 : row * (count - 1) / (rows - 1);
        grid_add_number(&table, number_in(path, "lambdas", point), COEFFICIENT_DIGITS);
        grid_add_number(&table, number_in(path, "training_errors", point), ERROR_DIGITS);
        add_path_terms(&table, json_object_get(path, "coefficients"), point, before);
        before = point;
    }
    grid_print(&table);
    if (rows < count)
        printf("  %zu of %zu lambdas; --json has them all, with their coefficients\n", rows, count);
}

void print_evidence(const json_t *report)
{
    const json_t *comparison = json_object_get(report, "comparison");
    const json_t *selection = json_object_get(report, "selection");
    const json_t *curve = json_object_get(report, "curve");
    const json_t *path = json_object_get(report, "path");
    if (comparison)
        print_comparison(comparison, text_at(report, "model", ""));
    else if (selection)
        print_trace(selection);
    else if (path)
        print_path(path);
    else if (curve && strcmp(text_at(curve, "axis", ""), "lambda") != 0)
        print_curve(curve);
}
