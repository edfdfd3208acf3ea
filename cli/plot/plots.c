#include "plot/plots.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "plot/chart.h"
#include "report/values.h"

enum { MOST_NAMED_STEPS = 36 };

/* Errors that span more than this factor would flatten the minimum on a linear axis. */
static const double WIDEST_LINEAR_SPAN = 30;

static const char ERROR_TITLE[] = "Mean squared error";
static const char BARS[] = "; bars are one standard error";

static chart new_chart(const char *x_title, const char *y_title, const json_t *x)
{
    return (chart){.x_title = x_title,
                   .y_title = y_title,
                   .x = x,
                   .x_axis = axis_empty(),
                   .y_axis = axis_empty(),
                   .with_dots = true};
}

static bool spans_widely(const json_t *errors)
{
    axis range = axis_empty();
    for (size_t i = 0; i < json_array_size(errors); i++)
        axis_include(&range, number_of(json_array_get(errors, i)));
    return range.low > 0 && range.high > WIDEST_LINEAR_SPAN * range.low;
}

/* The title is the two parts and the target. */
static void draw(FILE *file, chart *plot, const json_t *report, const char *subject,
                 const char *topic, const char *remark)
{
    const char *plan = text_at(report, "plan", NULL);
    char *title = format_text("%s%s for %s", subject, topic, text_at(report, "target", "y"));
    char *subtitle = format_text("%zu rows%s%s%s", count_at(report, "rows"), plan ? ", " : "",
                                 plan ? plan : "", remark);
    plot->title = title;
    plot->subtitle = subtitle;
    chart_draw(file, plot);
    free(title);
    free(subtitle);
    free(plot->markers[0].label);
    free(plot->markers[1].label);
}

static const char *lambda_title(const json_t *report)
{
    return strcmp(text_at(report, "lambda_scale", ""), "mean") == 0 ? "Penalty λ (mean scale)"
                                                                    : "Penalty λ (sum scale)";
}

static void mark_choice(chart *plot, const json_t *curve, const char *symbol)
{
    if (!json_object_get(curve, "chosen"))
        return;
    const double chosen = number_in(curve, "positions", count_at(curve, "chosen"));
    const double lowest = number_in(curve, "positions", count_at(curve, "minimum"));
    plot->markers[0] = (marker){chosen, format_text("chosen: %s%.4g", symbol, chosen)};
    if (lowest != chosen)
        plot->markers[1] = (marker){lowest, format_text("lowest error")};
}

static void plot_curve(FILE *file, const json_t *report, const json_t *curve)
{
    const char *kind = text_at(curve, "axis", "");
    const bool by_lambda = strcmp(kind, "lambda") == 0;
    const bool by_degree = strcmp(kind, "degree") == 0;
    const bool by_rows = strcmp(kind, "training_rows") == 0;
    const json_t *training = json_object_get(curve, "training_errors");
    const series lines[] = {
        {training ? "held-out rows" : "", json_object_get(curve, "errors"),
         json_object_get(curve, "standard_errors")},
        {"training rows", training, json_object_get(curve, "training_standard_errors")}};

    chart plot = new_chart(by_lambda ? lambda_title(report) : axis_title(curve), ERROR_TITLE,
                           json_object_get(curve, "positions"));
    plot.lines = lines;
    plot.line_count = training ? 2 : 1;
    plot.x_axis.logarithmic = by_lambda;
    plot.x_axis.whole = by_degree || by_rows;
    plot.y_axis.logarithmic = spans_widely(lines[0].y);
    mark_choice(&plot, curve, by_lambda ? "λ = " : "");
    const char *topic = by_rows     ? " learning curve"
                        : by_degree ? " error by polynomial degree"
                                    : " cross-validation";
    draw(file, &plot, report, model_title(report), topic, BARS);
}

/* A new array of the value at `key` in each of the entries. */
static json_t *gather(const json_t *entries, const char *key)
{
    json_t *values = json_array();
    for (size_t i = 0; i < json_array_size(entries); i++)
        json_array_append_new(values, number_json(number_at(json_array_get(entries, i), key)));
    return values;
}

static void plot_comparison(FILE *file, const json_t *report)
{
    json_t *comparison = json_object_get(report, "comparison");
    json_t *models = comparison ? json_incref(comparison) : json_pack("[O]", report);
    json_t *positions = json_array();
    json_t *names = json_array();
    chart plot = new_chart("Model", ERROR_TITLE, positions);
    for (size_t i = 0; i < json_array_size(models); i++) {
        const char *name = model_title(json_array_get(models, i));
        json_array_append_new(positions, json_real((double)i));
        json_array_append_new(names, json_string(name));
        if (comparison && !plot.markers[0].label && strcmp(name, model_title(report)) == 0)
            plot.markers[0] = (marker){(double)i, format_text("chosen")};
    }
    json_t *errors = gather(models, "cv_error");
    json_t *bars = gather(models, "cv_standard_error");
    plot.lines = &(series){"", errors, bars};
    plot.line_count = 1;
    plot.x_names = names;
    plot.without_lines = true;
    plot.y_axis.logarithmic = spans_widely(errors);
    draw(file, &plot, report, "Cross-validated error", "", BARS);
    json_decref(json_pack("[ooooo]", models, positions, names, errors, bars));
}

static void plot_trace(FILE *file, const json_t *report, const json_t *selection)
{
    const json_t *steps = json_object_get(selection, "steps");
    const char *direction = text_at(selection, "direction", "");
    const bool best = strcmp(direction, "best") == 0;
    const bool named = !best && json_array_size(steps) <= MOST_NAMED_STEPS;
    json_t *positions = named ? json_array() : gather(steps, "size");
    json_t *names = json_array();
    for (size_t i = 0; named && i < json_array_size(steps); i++) {
        char *name = step_title(steps, i);
        json_array_append_new(positions, json_real((double)i));
        json_array_append_new(names, json_string(name));
        free(name);
    }

    const bool by_cv = strcmp(text_at(selection, "criterion", ""), "cv") == 0;
    json_t *scores = gather(steps, "score");
    json_t *bars = gather(steps, "standard_error");
    chart plot =
        new_chart(named ? "Column added (+) or removed (-) at each step" : "Columns in the model",
                  by_cv ? "Search score (mean squared error)" : score_title(selection), positions);
    plot.lines = &(series){"", scores, by_cv ? bars : NULL};
    plot.line_count = 1;
    plot.x_names = named ? names : NULL;
    plot.x_axis.whole = true;
    plot.y_axis.logarithmic = by_cv && spans_widely(scores);
    const size_t chosen = count_at(selection, "chosen");
    plot.markers[0] = (marker){number_of(json_array_get(positions, chosen)),
                               format_text("chosen: %zu; nested error %.6g",
                                           count_at(json_array_get(steps, chosen), "size"),
                                           number_at(report, "cv_error"))};
    const char *subject = best                           ? "Best subset"
                          : strcmp(direction, "forward") ? "Backward"
                                                         : "Forward";
    draw(file, &plot, report, subject, " selection", by_cv ? BARS : "");
    json_decref(json_pack("[oooo]", positions, names, scores, bars));
}

static double peak(const series *line)
{
    double largest = 0;
    for (size_t i = 0; i < json_array_size(line->y); i++)
        largest = fmax(largest, fabs(number_of(json_array_get(line->y, i))));
    return largest;
}

static int compare_peaks(const void *left, const void *right)
{
    const double a = peak(left);
    const double b = peak(right);
    return a != b ? (a < b) - (a > b)
                  : strcmp(((const series *)left)->name, ((const series *)right)->name);
}

static void plot_path(FILE *file, const json_t *report, const json_t *path)
{
    json_t *coefficients = json_object_get(path, "coefficients");
    series *lines = allocate(json_object_size(coefficients), sizeof *lines);
    size_t count = 0;
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach(coefficients, name, values)
    {
        lines[count] = (series){name, values, NULL};
        count += peak(&lines[count]) > 0;
    }
    qsort(lines, count, sizeof *lines, compare_peaks);
    for (size_t i = MOST_NAMED_SERIES; i < count; i++)
        lines[i].name = NULL;

    chart plot = new_chart(lambda_title(report), "Coefficient, in the file's units",
                           json_object_get(path, "lambdas"));
    plot.lines = lines;
    plot.line_count = count;
    plot.with_dots = false;
    plot.x_axis.logarithmic = true;
    draw(file, &plot, report, model_title(report), " coefficient paths",
         count > MOST_NAMED_SERIES ? "; the largest coefficients are named, and the rest are grey"
                                   : "");
    free(lines);
}

void plot_report(FILE *file, const json_t *report)
{
    const json_t *selection = json_object_get(report, "selection");
    const json_t *curve = json_object_get(report, "curve");
    const json_t *path = json_object_get(report, "path");
    if (selection)
        plot_trace(file, report, selection);
    else if (path)
        plot_path(file, report, path);
    else if (curve && !json_object_get(report, "comparison"))
        plot_curve(file, report, curve);
    else if (json_object_get(report, "cv_error"))
        plot_comparison(file, report);
    else
        fail("the model was saved without a curve, so there is nothing to plot");
}
