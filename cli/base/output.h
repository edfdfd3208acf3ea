/* Output files. Each is written beside its destination and takes its place only when all of them
 * are complete, so that a failed or interrupted run leaves what was there. */
#ifndef CLI_BASE_OUTPUT_H
#define CLI_BASE_OUTPUT_H

#include <stdio.h>

/* NULL for a NULL path. The stream lasts until output_commit_all. */
FILE *output_open(const char *path);

void output_commit_all(void);

/* Safe in a signal handler. */
void output_discard_all(void);

#endif
