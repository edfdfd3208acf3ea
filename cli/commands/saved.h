/* Model files: the library's saved model, with the command's own facts as its metadata. */
#ifndef CLI_COMMANDS_SAVED_H
#define CLI_COMMANDS_SAVED_H

#include "data/schema.h"

typedef struct saved_model {
    regfit_model *model;
    json_t *metadata; /* NULL if another program saved the model */
} saved_model;

void saved_write(FILE *file, const regfit_model *model, const schema *inputs, const char *missing,
                 json_t *report);

saved_model saved_read(const char *path);
void saved_free(saved_model *saved);

#endif
