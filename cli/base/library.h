/* The command's one libregfit context. */
#ifndef CLI_BASE_LIBRARY_H
#define CLI_BASE_LIBRARY_H

#include <regfit.h>

void library_open(size_t threads);
void library_close(void);
regfit_context *library(void);

/* Ends the command with the library's message unless the call succeeded. */
void check(regfit_status status);

/* From now on, calls drive a progress bar with this label. */
void library_show_progress(const char *label);
void library_hide_progress(void);

#endif
