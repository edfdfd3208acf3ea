/* Which rows each fit trains and tests on. */
#ifndef CLI_DATA_SPLITS_H
#define CLI_DATA_SPLITS_H

#include "data/census.h"

/* Plain K-fold, groups and a fold column all give each row a fold id, and give it the same one
 * whether the rows are in memory or streamed. */
typedef struct splits {
    size_t folds;
    bool by_fold_ids;
    int64_t *fold_of_label; /* with a group or fold column */
    regfit_plan *plan;      /* if not by fold ids */
    char *description;      /* NULL if the job has no use for splits, or too few rows */
} splits;

splits splits_choose(const options *given, const census *counted);
void splits_free(splits *chosen);

#endif
