/* Scores a test file a batch at a time, so that it may be of any size. */
#include "base/library.h"
#include "base/memory.h"
#include "commands/jobs.h"

typedef struct scorer {
    const regfit_model *model;
    batch numbers;
    size_t rows, rows_left_out;
    double weight, squared, absolute; /* totals */
} scorer;

static void score_batch(scorer *score)
{
    batch *numbers = &score->numbers;
    if (numbers->rows == 0)
        return;
    double mse = 0;
    double mae = 0;
    regfit_dataset *rows = batch_dataset(numbers, NULL);
    check(regfit_model_score(library(), score->model, rows, &mse, &mae, NULL));
    regfit_dataset_free(rows);

    double weight = 0;
    for (size_t i = 0; i < numbers->rows; i++)
        weight += numbers->weights ? numbers->weights[i] : 1;
    score->weight += weight;
    score->squared += weight * mse;
    score->absolute += weight * mae;
    score->rows += numbers->rows;
    numbers->rows = 0;
}

static void score_block(void *user, const block *rows, const chunk *text)
{
    (void)text;
    scorer *score = user;
    for (size_t row = 0; row < rows->rows; row++) {
        score->rows_left_out += batch_add(&score->numbers, rows, row) != ROW_USABLE;
        if (score->numbers.rows == score->numbers.capacity)
            score_batch(score);
    }
}

static void bind_outcome(table *data, const training *set)
{
    const size_t target = sheet_find(&data->file, set->target);
    if (target == NOT_FOUND)
        sheet_fail_absent(&data->file, format_text("\"%s\"", set->target));
    data->target = table_add_field(data, target, false);
    const size_t weight = set->weight ? sheet_find(&data->file, set->weight) : NOT_FOUND;
    if (weight != NOT_FOUND)
        data->weight = table_add_field(data, weight, false);
    else if (set->weight)
        note("%s has no column \"%s\", so its rows count equally", data->file.input.name,
             set->weight);
}

json_t *score_test_file(const options *given, training *set, const regfit_model *model)
{
    table data = table_open(given->test, given->style, set->target, given->threads);
    bool *needed = schema_find_needed(&set->inputs, model);
    schema_bind(&set->inputs, &data, needed);
    free(needed);
    bind_outcome(&data, set);
    scorer score = {.model = model,
                    .numbers = batch_new(&set->inputs, &data, batch_working_size(&set->inputs))};
    table_last_pass(&data, score_block, &score);
    score_batch(&score);
    if (score.rows == 0)
        fail("%s has no complete row to test on", data.file.input.name);
    batch_free(&score.numbers);
    table_close(&data);
    return json_pack("{sI sI so? so?}", "rows", (json_int_t)score.rows, "rows_left_out",
                     (json_int_t)score.rows_left_out, "mse",
                     json_real(score.squared / score.weight), "mae",
                     json_real(score.absolute / score.weight));
}
