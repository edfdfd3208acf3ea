#include "base/output.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

typedef struct output {
    const char *path;
    char *destination; /* the path with its links followed */
    char *draft;       /* NULL for a device or a pipe, which is written directly */
    FILE *file;
} output;

/* A model, a plot and predictions. */
static output outputs[3];
static volatile sig_atomic_t output_count;

void output_discard_all(void)
{
    for (int i = 0; i < output_count; i++)
        if (outputs[i].draft)
            unlink(outputs[i].draft);
}

static void discard_and_die(int number)
{
    output_discard_all();
    raise(number);
}

static void discard_on_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXFSZ};
    const struct sigaction discard = {.sa_handler = discard_and_die, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction inherited;
        if (sigaction(fatal[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(fatal[i], &discard, NULL);
    }
}

static _Noreturn void fail_to_write(const char *path)
{
    fail("cannot write %s: %s", path, strerror(errno));
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_draft(output *out, const struct stat *existing)
{
    out->destination = existing ? realpath(out->path, NULL) : strdup(out->path);
    if (!out->destination || (existing && access(out->destination, W_OK) != 0))
        return NULL;
    out->draft = format_text("%s.XXXXXX", out->destination);
    const int descriptor = mkstemp(out->draft);
    if (descriptor < 0)
        return NULL;
    /* Some file systems have no modes, and the contents matter more. */
    (void)fchmod(descriptor, existing ? existing->st_mode & 0777 : new_file_mode());
    return fdopen(descriptor, "wb");
}

FILE *output_open(const char *path)
{
    if (!path)
        return NULL;
    discard_on_signals();
    output *out = &outputs[output_count++];
    out->path = path;

    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        out->file = fopen(path, "wb");
    else
        out->file = open_draft(out, exists ? &status : NULL);
    if (!out->file)
        fail_to_write(path);
    return out->file;
}

void output_commit_all(void)
{
    const int count = output_count;
    for (int i = 0; i < count; i++) {
        const output *out = &outputs[i];
        if (fflush(out->file) != 0 || ferror(out->file)
            || (out->draft && fsync(fileno(out->file)) != 0) || fclose(out->file) != 0)
            fail_to_write(out->path);
    }
    for (int i = 0; i < count; i++)
        if (outputs[i].draft && rename(outputs[i].draft, outputs[i].destination) != 0)
            fail_to_write(outputs[i].path);

    output_count = 0;
    for (int i = 0; i < count; i++) {
        free(outputs[i].draft);
        free(outputs[i].destination);
    }
}
