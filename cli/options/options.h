/* The command line, parsed and checked. */
#ifndef CLI_OPTIONS_OPTIONS_H
#define CLI_OPTIONS_OPTIONS_H

#include "csv/sheet.h"

typedef enum command {
    COMMAND_FIT,
    COMMAND_CV,
    COMMAND_SELECT,
    COMMAND_LEARNING,
    COMMAND_DEGREE,
    COMMAND_PATH,
    COMMAND_PREDICT,
    COMMAND_SHOW,
    COMMAND_COUNT
} command;

/* One entry for each time the option was given; an entry may itself be a list. */
typedef struct column_arguments {
    const char **items;
    size_t count;
} column_arguments;

typedef struct number_list {
    double *items;
    size_t count;
} number_list;

/* A choice that was not made. */
enum { UNSET = -1 };

/* Except where `options_parse` fills in a default, what was not given is 0, NULL or UNSET. */
typedef struct options {
    command command;
    const char *file, *model_file;

    const char *target, *weight;
    column_arguments use, ignore, categorical;
    dialect style;

    int method, lambda_scale;
    number_list lambdas, l1_ratios;
    size_t degree;
    bool no_standardize, no_intercept, no_interactions;

    size_t folds, repeats, gap, trials;
    uint64_t seed;
    double holdout;
    const char *group, *fold_column, *test;
    bool leave_one_out, time_order, one_se, nested;

    int search, criterion, stop;
    size_t size;
    column_arguments keep;

    const char *save, *plot, *output;
    bool json, allow_unseen;
    size_t memory, threads;
} options;

/* Ends the process after --help, --version or a usage error. */
options options_parse(int argc, char **argv);
void options_free(options *given);

/* A word of the command line and the value it stands for. A list ends in a NULL word. */
typedef struct choice {
    const char *word;
    int value;
} choice;

enum { METHOD_COUNT = 4 };
extern const choice METHODS[METHOD_COUNT + 1], LAMBDA_SCALES[], SEARCHES[], CRITERIA[];

const char *choice_word(const choice *choices, int value);

#endif
