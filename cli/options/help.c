#include "options/catalog.h"

#include <string.h>

enum { OPTION_WIDTH = 22 };

static void print_group(const option_group *group, unsigned commands)
{
    bool titled = false;
    for (const option_entry *entry = group->entries; entry->name; entry++) {
        if (!(entry->commands & commands))
            continue;
        if (!titled)
            printf("\n%s:\n", group->title);
        titled = true;
        printf("  --%s %-*s%s\n", entry->name, OPTION_WIDTH - 2 - (int)strlen(entry->name),
               entry->argument ? entry->argument : "", entry->help);
    }
}

void help_print(unsigned commands)
{
    puts("From a CSV file to a cross-validated linear model.\n\nUsage:");
    for (unsigned i = 0; i < COMMAND_COUNT; i++)
        if (commands & 1U << i)
            printf("  regfit %s %s [OPTION]...\n      %s\n", COMMANDS[i].name,
                   COMMANDS[i].arguments, COMMANDS[i].help);
    puts("  regfit [COMMAND] --help, regfit --version\n\n"
         "FILE may be - for standard input. Text columns become categories, rows with a missing\n"
         "value are left out, and columns are standardized for a penalty.");

    for (const option_group *group = OPTION_GROUPS; group->title; group++)
        print_group(group, commands);

    puts("\nExamples:");
    for (unsigned i = 0; i < COMMAND_COUNT; i++)
        if (commands & 1U << i)
            printf("  regfit %s %s\n", COMMANDS[i].name, COMMANDS[i].example);
    puts("\nThe exit status is 0 on success, 1 on failure and 2 for a wrong command line.");
}
