/* A progress bar on stderr. It shows only on a terminal, and only once the work has taken long. */
#ifndef CLI_BASE_PROGRESS_H
#define CLI_BASE_PROGRESS_H

void progress_begin(const char *label);
void progress_update(double fraction);

/* Erases the bar. */
void progress_end(void);

#endif
