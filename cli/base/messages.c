#include "base/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/output.h"
#include "base/progress.h"
#include "base/text.h"

enum { EXIT_USAGE = 2, MESSAGE_SIZE = 2048 };

/* Allocates nothing, because it also reports that memory has run out. */
__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments)
{
    char message[MESSAGE_SIZE];
    vsnprintf(message, sizeof message, format, arguments);
    progress_end();
    fputs("regfit: ", stderr);
    text_print(stderr, message);
    fputc('\n', stderr);
}

/* Other threads may still be reading, so exit handlers must not run. */
static _Noreturn void quit(int status)
{
    output_discard_all();
    _Exit(status);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    quit(EXIT_FAILURE);
}

void fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    fputs("Try 'regfit --help'.\n", stderr);
    quit(EXIT_USAGE);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}
