#include <errno.h>
#include <string.h>

#include "base/library.h"
#include "base/memory.h"
#include "commands/commands.h"

static void *allocate_json(size_t size)
{
    return resize(NULL, size, 1);
}

int main(int argc, char **argv)
{
    json_set_alloc_funcs(allocate_json, free);
    options given = options_parse(argc, argv);
    library_open(given.threads);
    if (given.command == COMMAND_PREDICT)
        run_predict(&given);
    else if (given.command == COMMAND_SHOW)
        run_show(&given);
    else
        run_training(&given);
    library_close();
    options_free(&given);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write standard output: %s", strerror(errno));
    return EXIT_SUCCESS;
}
