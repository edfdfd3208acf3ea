/* The procedure that the command line asks for. */
#ifndef CLI_COMMANDS_SPEC_H
#define CLI_COMMANDS_SPEC_H

#include "data/training.h"

regfit_spec *spec_build(const options *given, const training *set, regfit_method method);

#endif
