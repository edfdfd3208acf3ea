/* The commands that end in a report. */
#include "base/library.h"
#include "base/output.h"
#include "commands/commands.h"
#include "commands/jobs.h"
#include "commands/saved.h"
#include "plot/plots.h"
#include "report/describe.h"
#include "report/print.h"

/* The files come first, so that a reader who stops early, as head does, cannot prevent them. */
static void deliver(const json_t *report, FILE *plot, bool as_json)
{
    if (plot)
        plot_report(plot, report);
    output_commit_all();
    if (as_json) {
        json_dumpf(report, stdout, JSON_INDENT(2));
        putchar('\n');
    } else {
        print_report(report);
    }
}

void run_training(const options *given)
{
    /* Opened first, so that a wrong path is found before the work and not after it. */
    FILE *model_file = output_open(given->save);
    FILE *plot = output_open(given->plot);

    training set;
    training_load(&set, given);
    json_t *report =
        json_pack("{ss sI sb sO ss*}", "target", set.target, "rows", (json_int_t)set.rows,
                  "standardize", !given->no_standardize, "data", set.account, "weight", set.weight);
    library_show_progress("Fitting");
    regfit_model *model = job_run(given, &set, report);
    library_hide_progress();

    if (given->test)
        json_object_set_new(report, "test", score_test_file(given, &set, model));
    if (model_file)
        saved_write(model_file, model, &set.inputs, given->style.missing, report);
    deliver(report, plot, given->json);
    json_decref(report);
    regfit_model_free(model);
    training_free(&set);
}

void run_show(const options *given)
{
    saved_model saved = saved_read(given->model_file);
    json_t *report = json_object();
    json_object_update(report, json_object_get(saved.metadata, "report"));
    describe_model(report, saved.model);
    deliver(report, output_open(given->plot), given->json);
    json_decref(report);
    saved_free(&saved);
}
