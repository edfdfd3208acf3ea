#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

#include "options/options.h"

/* fit, cv, select and the curves. */
void run_training(const options *given);

void run_predict(const options *given);
void run_show(const options *given);

#endif
