/* Every command and option, once, for both the parser and --help. */
#ifndef CLI_OPTIONS_CATALOG_H
#define CLI_OPTIONS_CATALOG_H

#include "options/options.h"

typedef enum option_kind {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_COLUMNS,
    OPTION_CHOICE,
    OPTION_CHARACTER, /* a choice, stored as a char */
    OPTION_COUNT,
    OPTION_SEED,
    OPTION_BYTES,
    OPTION_FRACTION,
    OPTION_NUMBERS
} option_kind;

typedef struct option_entry {
    const char *name, *argument, *help;
    size_t offset; /* in `options` */
    option_kind kind;
    unsigned commands; /* a bit for each that takes it */
    const choice *choices;
    size_t least;
} option_entry;

typedef struct option_group {
    const char *title;
    const option_entry *entries; /* ends in a NULL name */
} option_group;

/* Ends in a NULL title. */
extern const option_group OPTION_GROUPS[];

typedef struct command_entry {
    const char *name, *arguments, *help, *example;
} command_entry;

extern const command_entry COMMANDS[COMMAND_COUNT];

/* Describes the commands that have a bit set, with their options. */
void help_print(unsigned commands);

/* Refuses options that contradict each other, or that the job cannot do without. */
void options_check(const options *given);

#endif
