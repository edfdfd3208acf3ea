#include "hard_case.h"

#include "support/files.h"
#include "support/harness.h"

#include <string.h>

static const char *line_of_case(int index)
{
    const char *text = read_text(source_path("tests/cases/cases.json"));
    const char *line = NULL;
    int count = 0;
    for (; (text = strstr(text, "\n{")); count++) {
        text++;
        if (count == index)
            line = test_format("%.*s", (int)strcspn(text, "\n"), text);
    }
    EXPECT(line && count == CASE_COUNT, "cases.json has %d cases", count);
    return line;
}

static recipe recipe_of(const char *line, size_t columns)
{
    recipe how = {
        .method = json_is(line, "model", "ols")     ? REGFIT_OLS
                  : json_is(line, "model", "ridge") ? REGFIT_RIDGE
                  : json_is(line, "model", "lasso") ? REGFIT_LASSO
                                                    : REGFIT_ELASTIC_NET,
        .lambda = json_number(line, "lambda"),
        .scale = json_is(line, "lambda_scale", "mean") ? REGFIT_SCALE_MEAN : REGFIT_SCALE_SUM,
        .l1_ratio = json_number(line, "l1_ratio"),
        .no_intercept = json_is(line, "intercept", "false"),
        .standardize = json_is(line, "standardize", "true"),
    };
    if (!json_is(line, "steps", "null")) {
        const size_t steps = (size_t)json_number(line, "steps");
        const bool forward = json_is(line, "task", "forward");
        how.search = forward ? REGFIT_SEARCH_FORWARD : REGFIT_SEARCH_BACKWARD;
        how.stop = REGFIT_STOP_AT_SIZE;
        how.sized = true;
        how.size = forward ? steps : columns - steps;
    }
    return how;
}

hard_case read_case(int index)
{
    const char *line = line_of_case(index);
    hard_case hard = {.name = json_string(line, "name"),
                      .expect = json_value(line, "expect"),
                      .tolerance = json_number(line, "tolerance")};
    const table file = read_table(source_path(test_format("tests/cases/inputs/%s.csv", hard.name)));
    double *weights = table_column(&file, "w");
    const double *folds = table_column(&file, "fold");
    hard.given_columns = file.cells.columns - 1 - (weights != NULL) - (folds != NULL);
    hard.data = table_problem(&file, 0, hard.given_columns, "y");
    hard.data.weights = weights;
    hard.how = recipe_of(line, hard.given_columns);
    if (json_is(line, "plan", "null"))
        return hard;

    int64_t *ids = test_allocate(hard.data.rows, sizeof *ids);
    hard.plan = (resampling){.kind = folds ? FOLD_IDS : LEAVE_ONE_OUT, .ids = ids};
    for (size_t i = 0; i < hard.data.rows; i++) {
        ids[i] = folds ? (int64_t)folds[i] : (int64_t)i;
        if ((size_t)ids[i] >= hard.plan.folds)
            hard.plan.folds = (size_t)ids[i] + 1;
    }
    return hard;
}

void repeat_rows(hard_case *hard, size_t copies)
{
    const size_t count = hard->data.rows * copies;
    size_t *rows = test_allocate(count, sizeof *rows);
    double *weights = test_allocate(count, sizeof *weights);
    int64_t *ids = test_allocate(count, sizeof *ids);
    for (size_t i = 0; i < count; i++) {
        rows[i] = i % hard->data.rows;
        weights[i] = weight_of(&hard->data, rows[i]) / (double)copies;
        ids[i] = hard->plan.kind ? hard->plan.ids[rows[i]] : 0;
    }
    hard->data = take_rows(&hard->data, rows, count);
    hard->data.weights = weights;
    hard->plan.ids = ids;
    hard->plan.kind = hard->plan.kind ? FOLD_IDS : NO_PLAN;
}

void add_idle_columns(hard_case *hard, size_t count)
{
    const size_t given = hard->given_columns;
    problem wide = new_problem(hard->data.rows, given + count);
    size_t *added = test_allocate(count, sizeof *added);
    for (size_t k = 0; k < count; k++)
        added[k] = given + k;
    for (size_t i = 0; i < wide.rows; i++) {
        memcpy(cell(&wide, i, 0), cell(&hard->data, i, 0), given * sizeof(double));
        for (size_t k = 0; k < count && !hard->how.no_intercept; k++)
            *cell(&wide, i, added[k]) = 0.1 * (double)(k % 4);
    }
    hard->data.x = wide.x;
    hard->data.columns = wide.columns;
    hard->how.forced_out = added;
    hard->how.forced_out_count = count;
}
