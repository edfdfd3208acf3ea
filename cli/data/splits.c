#include "data/splits.h"

#include "base/library.h"
#include "base/memory.h"
#include "base/text.h"

/* The first of K time-ordered splits trains on only 1 / (K + 1) of the rows. */
enum { DEFAULT_FOLDS = 10, DEFAULT_TIME_SPLITS = 5 };

static size_t count_folds(const options *given, size_t usual, size_t most, const char *unit)
{
    const size_t folds = given->folds ? given->folds : most < usual ? most : usual;
    if (folds > most || folds < 2)
        fail("cannot make %zu folds of %zu %s%s", folds < 2 ? 2 : folds, most, unit, plural(most));
    return folds;
}

static int64_t *deal_groups(const census *counted, size_t folds, uint64_t seed)
{
    regfit_plan *plan = NULL;
    check(regfit_plan_new_grouped_kfold(library(), folds, counted->group_ids, counted->rows, seed,
                                        &plan));
    int64_t *fold_of_group = allocate(counted->labels.count, sizeof *fold_of_group);
    size_t *test = resize(NULL, counted->rows, sizeof *test);
    for (size_t fold = 0; fold < folds; fold++) {
        size_t train_count = 0;
        size_t test_count = 0;
        check(regfit_plan_split(library(), plan, counted->rows, fold, NULL, &train_count, test,
                                &test_count));
        for (size_t i = 0; i < test_count; i++)
            fold_of_group[counted->group_ids[test[i]]] = (int64_t)fold;
    }
    free(test);
    regfit_plan_free(plan);
    return fold_of_group;
}

static splits split_by_fold_ids(const options *given, const census *counted)
{
    splits chosen = {.by_fold_ids = true};
    const size_t labels = counted->labels.count;
    if (given->group) {
        chosen.folds = count_folds(given, DEFAULT_FOLDS, labels, "group");
        chosen.fold_of_label = deal_groups(counted, chosen.folds, given->seed);
        chosen.description = format_text("%zu-fold, of %zu groups", chosen.folds, labels);
    } else if (given->fold_column) {
        chosen.folds = count_folds(given, labels, labels, "fold label");
        chosen.fold_of_label = allocate(labels, sizeof *chosen.fold_of_label);
        for (size_t label = 0; label < labels; label++)
            chosen.fold_of_label[label] = (int64_t)label;
        chosen.description = format_text("%zu-fold, from a column", chosen.folds);
    } else {
        chosen.folds = count_folds(given, DEFAULT_FOLDS, counted->rows, "row");
        chosen.description = format_text("%zu-fold", chosen.folds);
    }
    return chosen;
}

splits splits_choose(const options *given, const census *counted)
{
    splits chosen = {0};
    if (given->command == COMMAND_PATH || (given->command == COMMAND_FIT && counted->rows < 2)) {
        chosen = (splits){.folds = 1, .by_fold_ids = true};
    } else if (given->leave_one_out) {
        check(regfit_plan_new_leave_one_out(library(), &chosen.plan));
        chosen.description = format_text("leave-one-out");
    } else if (given->holdout > 0) {
        check(regfit_plan_new_holdout(library(), given->holdout, given->seed, &chosen.plan));
        chosen.description = format_text("%g%% held out", 100 * given->holdout);
    } else if (given->time_order) {
        chosen.folds = count_folds(given, DEFAULT_TIME_SPLITS, counted->rows - 1, "later row");
        check(regfit_plan_new_time_ordered(library(), chosen.folds, given->gap, &chosen.plan));
        chosen.description = format_text("%zu splits in time order", chosen.folds);
    } else if (given->repeats > 1) {
        chosen.folds = count_folds(given, DEFAULT_FOLDS, counted->rows, "row");
        check(regfit_plan_new_repeated_kfold(library(), chosen.folds, given->repeats, given->seed,
                                             &chosen.plan));
        chosen.description = format_text("%zu-fold, %zu times", chosen.folds, given->repeats);
    } else {
        chosen = split_by_fold_ids(given, counted);
    }
    return chosen;
}

void splits_free(splits *chosen)
{
    free(chosen->fold_of_label);
    regfit_plan_free(chosen->plan);
    free(chosen->description);
}
