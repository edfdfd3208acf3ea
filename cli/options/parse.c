#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <regfit.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "csv/number.h"
#include "options/catalog.h"

enum { MOST_OPTIONS = 64, MOST_WORDS = 4, FIRST_ENTRY = 256, DEFAULT_TRIALS = 5 };
enum { ALL_COMMANDS = (1 << COMMAND_COUNT) - 1 };

/* The library needs room to work beside the rows, and so does the rest of the machine. */
enum { MEMORY_SHARES = 3 };

typedef struct parser {
    const option_entry *entries[MOST_OPTIONS];
    bool seen[MOST_OPTIONS];
    struct option long_options[MOST_OPTIONS];
    const char *words[MOST_WORDS + 1]; /* the arguments that are not options */
    size_t word_count;
    bool help;
} parser;

static _Noreturn void reject(const option_entry *entry, const char *text, const char *expected)
{
    fail_usage("--%s takes %s, not \"%s\"", entry->name, expected, text);
}

static int read_choice(const option_entry *entry, const char *text)
{
    char words[128] = "";
    for (const choice *c = entry->choices; c->word; c++) {
        const bool literal = entry->kind == OPTION_CHARACTER && text[0] == c->value && !text[1];
        if (literal || strcasecmp(text, c->word) == 0)
            return c->value;
        const size_t used = strlen(words);
        const char *joint = c[1].word ? ", " : " or ";
        snprintf(words + used, sizeof words - used, "%s%s", used ? joint : "", c->word);
    }
    reject(entry, text, words);
}

static uint64_t read_whole_number(const option_entry *entry, const char *text, uint64_t most)
{
    char *end = NULL;
    errno = 0;
    const unsigned long long number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || number < entry->least || number > most)
        reject(entry, text, format_text("a whole number from %zu up", entry->least));
    return number;
}

static size_t read_bytes(const option_entry *entry, const char *text)
{
    static const char *const units[][2] = {
        {"", "B"}, {"K", "KB"}, {"M", "MB"}, {"G", "GB"}, {"T", "TB"}};
    const size_t digits = strspn(text, "0123456789.");
    double bytes = 0;
    const bool is_number = number_parse(text, digits, '.', &bytes);
    for (size_t i = 0; is_number && i < COUNT_OF(units); i++) {
        if (!strcasecmp(text + digits, units[i][0]) || !strcasecmp(text + digits, units[i][1]))
            return bytes < (double)SIZE_MAX ? (size_t)bytes : SIZE_MAX;
        bytes *= 1024;
    }
    reject(entry, text, "a size such as 500M or 2G");
}

static double read_fraction(const option_entry *entry, const char *text)
{
    double fraction = 0;
    if (!number_parse(text, strlen(text), '.', &fraction) || fraction <= 0 || fraction >= 1)
        reject(entry, text, "a fraction between 0 and 1, such as 0.2");
    return fraction;
}

static void read_numbers(const option_entry *entry, const char *text, number_list *list)
{
    list->count = 0;
    for (const char *at = text;; at++) {
        const size_t size = strcspn(at, ",");
        double number = 0;
        if (!number_parse(at, size, '.', &number) || number < 0)
            reject(entry, text, "numbers from 0 up, such as 0.5 or 0.1,0.5,1");
        list->items = resize(list->items, list->count + 1, sizeof number);
        list->items[list->count++] = number;
        at += size;
        if (!*at)
            return;
    }
}

static void append_columns(column_arguments *list, const char *text)
{
    list->items = resize(list->items, list->count + 1, sizeof text);
    list->items[list->count++] = text;
}

static void store(options *given, const option_entry *entry, const char *text)
{
    void *member = (char *)given + entry->offset;
    switch (entry->kind) {
    case OPTION_FLAG:
        *(bool *)member = true;
        break;
    case OPTION_TEXT:
        *(const char **)member = text;
        break;
    case OPTION_COLUMNS:
        append_columns(member, text);
        break;
    case OPTION_CHOICE:
        *(int *)member = read_choice(entry, text);
        break;
    case OPTION_CHARACTER:
        *(char *)member = (char)read_choice(entry, text);
        break;
    case OPTION_COUNT:
        *(size_t *)member = (size_t)read_whole_number(entry, text, SIZE_MAX);
        break;
    case OPTION_SEED:
        *(uint64_t *)member = read_whole_number(entry, text, UINT64_MAX);
        break;
    case OPTION_BYTES:
        *(size_t *)member = read_bytes(entry, text);
        break;
    case OPTION_FRACTION:
        *(double *)member = read_fraction(entry, text);
        break;
    case OPTION_NUMBERS:
        read_numbers(entry, text, member);
        break;
    }
}

static void list_options(parser *line)
{
    int count = 0;
    for (const option_group *group = OPTION_GROUPS; group->title; group++)
        for (const option_entry *entry = group->entries; entry->name; entry++, count++) {
            line->entries[count] = entry;
            line->long_options[count] =
                (struct option){entry->name, entry->argument ? required_argument : no_argument,
                                NULL, FIRST_ENTRY + count};
        }
    line->long_options[count++] = (struct option){"help", no_argument, NULL, 'h'};
    line->long_options[count] = (struct option){"version", no_argument, NULL, 'V'};
}

static void add_word(parser *line, const char *word)
{
    if (line->word_count == MOST_WORDS)
        fail_usage("unexpected argument \"%s\"", word);
    line->words[line->word_count++] = word;
}

static void read_arguments(parser *line, options *given, int argc, char **argv)
{
    int code = 0;
    while ((code = getopt_long(argc, argv, "-:hV", line->long_options, NULL)) != -1) {
        if (code >= FIRST_ENTRY) {
            line->seen[code - FIRST_ENTRY] = true;
            store(given, line->entries[code - FIRST_ENTRY], optarg);
        } else if (code == 1) {
            add_word(line, optarg);
        } else if (code == 'h') {
            line->help = true;
        } else if (code == 'V') {
            printf("regfit %s\n", regfit_version());
            exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
        } else {
            fail_usage(code == ':' ? "%s needs a value" : "unknown option %s", argv[optind - 1]);
        }
    }
    while (optind < argc)
        add_word(line, argv[optind++]);
}

/* The commands that the first words name: all three curves for "curve" alone. */
static unsigned match_commands(const parser *line)
{
    unsigned matches = 0;
    for (unsigned i = 0; line->word_count > 0 && i < COMMAND_COUNT; i++) {
        const char *name = COMMANDS[i].name;
        const size_t size = strcspn(name, " ");
        if (strlen(line->words[0]) != size || strncmp(line->words[0], name, size) != 0)
            continue;
        if (name[size] && line->words[1] && strcmp(line->words[1], name + size + 1) == 0)
            return 1U << i;
        matches |= 1U << i;
    }
    return matches;
}

static void read_command(const parser *line, unsigned matches, options *given)
{
    if (line->word_count == 0)
        fail_usage("name a command: fit, cv, select, curve, predict or show");
    if (matches == 0)
        fail_usage("unknown command \"%s\"", line->words[0]);
    if (matches & (matches - 1))
        fail_usage("name a curve: learning, degree or path");
    given->command = (command)__builtin_ctz(matches);

    const command_entry *entry = &COMMANDS[given->command];
    size_t next = strchr(entry->name, ' ') ? 2 : 1;
    if (given->command == COMMAND_PREDICT || given->command == COMMAND_SHOW)
        given->model_file = line->words[next++];
    if (given->command != COMMAND_SHOW)
        given->file = line->words[next++];
    if (line->word_count < next)
        fail_usage("usage: regfit %s %s", entry->name, entry->arguments);
    if (line->word_count > next)
        fail_usage("unexpected argument \"%s\"", line->words[next]);

    for (size_t i = 0; line->entries[i]; i++)
        if (line->seen[i] && !(line->entries[i]->commands & matches))
            fail_usage("--%s does not apply to %s", line->entries[i]->name, entry->name);
}

options options_parse(int argc, char **argv)
{
    options given = {.method = UNSET,
                     .search = REGFIT_SEARCH_FORWARD,
                     .stop = UNSET,
                     .seed = 1,
                     .trials = DEFAULT_TRIALS,
                     .memory = memory_limit() / MEMORY_SHARES};
    parser line = {0};
    list_options(&line);
    read_arguments(&line, &given, argc, argv);
    const unsigned matches = match_commands(&line);
    if (line.help || (line.word_count > 0 && strcmp(line.words[0], "help") == 0)) {
        options_free(&given);
        help_print(matches ? matches : ALL_COMMANDS);
        exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    read_command(&line, matches, &given);
    if (given.method == UNSET && given.command != COMMAND_CV)
        given.method = given.command == COMMAND_PATH ? REGFIT_LASSO : REGFIT_OLS;
    options_check(&given);
    return given;
}

void options_free(options *given)
{
    free(given->use.items);
    free(given->ignore.items);
    free(given->categorical.items);
    free(given->keep.items);
    free(given->lambdas.items);
    free(given->l1_ratios.items);
}
