#include <regfit.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "options/catalog.h"

typedef struct presence {
    const char *name;
    bool given;
} presence;

static void allow_one_of(const presence *rivals, size_t count)
{
    const char *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (rivals[i].given && first)
            fail_usage("--%s and --%s cannot be combined", first, rivals[i].name);
        if (rivals[i].given)
            first = rivals[i].name;
    }
}

static void check_plan(const options *given)
{
    const presence plans[] = {
        {"repeats", given->repeats > 1},   {"group", given->group != NULL},
        {"time-order", given->time_order}, {"loo", given->leave_one_out},
        {"holdout", given->holdout > 0},   {"fold-column", given->fold_column != NULL}};
    allow_one_of(plans, COUNT_OF(plans));
    const presence splits[] = {{"folds", given->folds > 0}, plans[3], plans[4], plans[5]};
    allow_one_of(splits, COUNT_OF(splits));
    if (given->gap && !given->time_order)
        fail_usage("--gap needs --time-order");
    if (given->folds == 2 && (given->nested || given->command == COMMAND_SELECT))
        fail_usage("a nested error needs --folds 3 or more");
}

static void check_model(const options *given)
{
    const bool penalised = given->method != UNSET && given->method != REGFIT_OLS;
    if (!penalised && (given->lambdas.count || given->command == COMMAND_PATH))
        fail_usage("lambda belongs to --model ridge, lasso or elastic-net");
    if (given->l1_ratios.count && given->method != UNSET && given->method != REGFIT_ELASTIC_NET)
        fail_usage("--l1-ratio belongs to --model elastic-net");
    for (size_t i = 0; i < given->l1_ratios.count; i++)
        if (given->l1_ratios.items[i] > 1)
            fail_usage("--l1-ratio must be from 0 to 1");
    if (given->command == COMMAND_FIT && penalised && given->lambdas.count != 1)
        fail_usage("fit needs one --lambda for this model; 'regfit cv' chooses it for you");
    if (given->l1_ratios.count > 1
        && (given->command == COMMAND_FIT || given->command == COMMAND_PATH))
        fail_usage("only cross-validation can choose among several values of --l1-ratio");
}

static void check_selection(const options *given)
{
    const presence stops[] = {
        {"size", given->size > 0}, {"stop", given->stop != UNSET}, {"one-se", given->one_se}};
    allow_one_of(stops, COUNT_OF(stops));
    if (given->one_se && given->criterion != REGFIT_CRITERION_CV)
        fail_usage("--one-se needs --criterion cv, because the others have no standard error");
}

static bool is_standard(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool same_file(const char *path, const char *other)
{
    struct stat first;
    struct stat second;
    if (!path || !other)
        return false;
    if (stat(path, &first) != 0 || stat(is_standard(other) ? "/dev/stdin" : other, &second) != 0)
        return strcmp(path, other) == 0;
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static void check_paths(const options *given)
{
    if (is_standard(given->file) && (is_standard(given->test) || is_standard(given->model_file)))
        fail_usage("only one file can be standard input");
    enum { OUTPUTS = 3 };
    const char *const paths[] = {given->save, given->plot, given->output,
                                 given->file, given->test, given->model_file};
    for (size_t i = 0; i < OUTPUTS; i++) {
        if (is_standard(paths[i]))
            fail_usage("--save, --plot and --output need a file's name, not -");
        for (size_t j = i + 1; j < COUNT_OF(paths); j++)
            if (same_file(paths[i], paths[j]))
                fail_usage("writing %s would replace another file of this run", paths[i]);
    }
}

void options_check(const options *given)
{
    if (!given->target && !given->model_file)
        fail_usage("name the column to predict with --target");
    check_plan(given);
    check_model(given);
    if (given->command == COMMAND_SELECT)
        check_selection(given);
    check_paths(given);
}
