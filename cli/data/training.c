#include "data/training.h"

#include "base/library.h"
#include "base/memory.h"

static const double MEGABYTE = 1 << 20;

/* Besides its inputs a row has a target, a weight, a fold id and the plan's copy of that. */
enum { VALUES_BESIDE_INPUTS = 4 };

/* For each fold and pair of columns: the stream's extended precision, and its dataset's copy. */
enum { STREAM_BYTES_PER_PAIR = 32 };

typedef struct loader {
    training *set;
    const census *counted;
    uint64_t seed;
    name_list input_names;
    int64_t *fold_ids;
    regfit_stream *stream;
    bool streaming;
    size_t rows_done;
} loader;

/* Why the job needs the rows themselves, or NULL. */
static const char *need_for_rows(const options *given)
{
    if (given->command == COMMAND_LEARNING)
        return "a learning curve";
    if (given->command == COMMAND_DEGREE || given->degree > 1)
        return "a polynomial";
    if (given->leave_one_out)
        return "--loo";
    if (given->holdout > 0)
        return "--holdout";
    if (given->time_order)
        return "--time-order";
    return given->repeats > 1 ? "--repeats" : NULL;
}

static bool must_stream(const training *set, const table *data, const options *given, double bytes)
{
    if (bytes <= (double)given->memory)
        return false;
    const char *name = data->file.input.name;
    const double allowed = (double)given->memory / MEGABYTE;
    if (need_for_rows(given))
        fail("%s needs all rows in memory, and those of %s take %.3g MB, more than the %.3g MB of "
             "--memory; raise that, or use K-fold validation of a linear model, which streams",
             need_for_rows(given), name, bytes / MEGABYTE, allowed);
    const double columns = (double)set->inputs.input_count + 2;
    const double summary = STREAM_BYTES_PER_PAIR * (double)set->splitting.folds * columns * columns;
    if (summary > (double)memory_limit())
        fail("the rows of %s take %.3g MB, more than the %.3g MB of --memory, and streaming %zu "
             "inputs in %zu folds would take %.0f MB; raise --memory, or use fewer columns",
             name, bytes / MEGABYTE, allowed, set->inputs.input_count, set->splitting.folds,
             summary / MEGABYTE);
    note("streaming %s: its rows take %.3g MB, and --memory is %.3g MB", name, bytes / MEGABYTE,
         allowed);
    return true;
}

static void assign_folds(const loader *load)
{
    if (load->set->splitting.by_fold_ids && !load->set->splitting.fold_of_label)
        check(regfit_stream_assign_folds(library(), load->stream, load->seed, load->rows_done,
                                         load->set->numbers.rows, load->fold_ids));
}

static void pour_into_stream(loader *load)
{
    batch *numbers = &load->set->numbers;
    if (numbers->rows == 0)
        return;
    assign_folds(load);
    regfit_dataset *rows = batch_dataset(numbers, &load->input_names);
    check(regfit_stream_add(library(), load->stream, rows, load->fold_ids));
    regfit_dataset_free(rows);
    load->rows_done += numbers->rows;
    numbers->rows = 0;
}

static _Noreturn void fail_changed(const table *data)
{
    fail("%s changed while it was being read", data->file.input.name);
}

/* The group or fold label of the row that was just added. */
static size_t label_of_newest(const loader *load, const block *rows, size_t row)
{
    const batch *numbers = &load->set->numbers;
    if (load->counted->group_ids)
        return (size_t)load->counted->group_ids[load->rows_done + numbers->rows - 1];
    const value content = rows->values[row * rows->width + numbers->data->split];
    char *key = census_label(value_text(rows, content));
    const size_t label = dictionary_find(&load->counted->labels, key);
    free(key);
    if (label == NOT_FOUND)
        fail_changed(numbers->data);
    return label;
}

static void load_block(void *user, const block *rows, const chunk *text)
{
    (void)text;
    loader *load = user;
    batch *numbers = &load->set->numbers;
    const table *data = numbers->data;
    for (size_t row = 0; row < rows->rows; row++) {
        if (batch_add(numbers, rows, row) != ROW_USABLE)
            continue;
        if (load->rows_done + numbers->rows > load->set->rows)
            fail_changed(data);
        const int64_t *fold_of_label = load->set->splitting.fold_of_label;
        if (fold_of_label)
            load->fold_ids[numbers->rows - 1] = fold_of_label[label_of_newest(load, rows, row)];
        if (load->streaming && numbers->rows == numbers->capacity)
            pour_into_stream(load);
    }
}

static void finish_dataset(loader *load)
{
    training *set = load->set;
    if (load->streaming) {
        pour_into_stream(load);
        batch_free(&set->numbers);
        check(regfit_dataset_new_stream(library(), load->stream, &set->dataset));
        return;
    }
    set->dataset = batch_dataset(&set->numbers, &load->input_names);
    assign_folds(load);
    if (set->splitting.by_fold_ids && set->splitting.folds > 1)
        check(regfit_plan_new_fold_ids(library(), load->fold_ids, set->rows, &set->splitting.plan));
}

static void load_rows(training *set, table *data, const census *counted, const options *given)
{
    const size_t columns = set->inputs.input_count;
    const double bytes =
        (double)set->rows * (double)(columns + VALUES_BESIDE_INPUTS) * sizeof(double);
    loader load = {.set = set,
                   .counted = counted,
                   .seed = given->seed,
                   .input_names = schema_input_names(&set->inputs),
                   .streaming = must_stream(set, data, given, bytes)};
    if (!load.streaming && bytes + (double)data->kept_size > (double)given->memory)
        table_forget(data);

    /* The spare row is for finding out that the file has changed. */
    const size_t capacity = load.streaming ? batch_working_size(&set->inputs) : set->rows + 1;
    set->numbers = batch_new(&set->inputs, data, capacity);
    load.fold_ids = resize(NULL, capacity, sizeof *load.fold_ids);
    /* In memory, the stream only deals the rows into folds. */
    if (set->splitting.by_fold_ids)
        check(regfit_stream_new(library(), load.streaming ? columns : 1, set->splitting.folds,
                                &load.stream));
    table_last_pass(data, load_block, &load);
    if (load.rows_done + set->numbers.rows != set->rows)
        fail_changed(data);
    finish_dataset(&load);

    regfit_stream_free(load.stream);
    free(load.fold_ids);
    names_free(&load.input_names);
}

void training_load(training *set, const options *given)
{
    table data = table_open(given->file, given->style, given->target, given->threads);
    /* Parsed cells take about as much room as the inputs that are then made from them. */
    data.memory = given->memory / 2;
    census counted = census_take(&data, given);
    *set = (training){
        .splitting = splits_choose(given, &counted),
        .inputs = counted.inputs,
        .rows = counted.rows,
        .target = format_text("%s", table_field_name(&data, data.target)),
        .weight = given->weight ? format_text("%s", table_field_name(&data, data.weight)) : NULL,
        .account = counted.account,
    };
    load_rows(set, &data, &counted, given);
    set->numbers.data = NULL;
    census_free(&counted);
    table_close(&data);
}

void training_free(training *set)
{
    regfit_dataset_free(set->dataset);
    splits_free(&set->splitting);
    schema_free(&set->inputs);
    free(set->target);
    free(set->weight);
    json_decref(set->account);
    batch_free(&set->numbers);
}
