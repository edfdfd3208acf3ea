/* What the command says on stderr. Control characters in a message are shown as escapes. */
#ifndef CLI_BASE_MESSAGES_H
#define CLI_BASE_MESSAGES_H

#define PRINTF_LIKE(position) __attribute__((format(printf, (position), (position) + 1)))

/* Both discard unfinished output files and end the process: with status 1, or 2 for usage. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void fail_usage(const char *format, ...) PRINTF_LIKE(1);

void note(const char *format, ...) PRINTF_LIKE(1);

#endif
