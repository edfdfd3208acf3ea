/* Column names, as saved models and saved streams hold them. */
#ifndef RF_DATA_NAMES_FORMAT_H
#define RF_DATA_NAMES_FORMAT_H

#include "core/bytes.h"
#include "core/call.h"
#include "data/names.h"

/* `names` may be NULL. */
void rf_write_names(rf_writer *writer, const rf_names *names);

/* Either `count` names or none. Their text stays in the reader's buffer. */
rf_names rf_read_names(rf_call *call, rf_reader *reader, size_t count);

#endif
