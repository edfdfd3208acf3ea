/* What saved models and saved streams share: the envelope, and little-endian numbers. The layouts
 * are in docs/formats.md. */
#ifndef RF_CORE_BYTES_H
#define RF_CORE_BYTES_H

#include "core/context.h"

typedef enum rf_saved_kind { RF_SAVED_MODEL, RF_SAVED_STREAM } rf_saved_kind;

/* Integers and doubles alike. */
enum { RF_WORD_BYTES = 8 };

/* Without a buffer it only counts. */
typedef struct rf_writer {
    unsigned char *buffer;
    size_t size;
} rf_writer;

void rf_write_integer(rf_writer *writer, uint64_t value);
void rf_write_double(rf_writer *writer, double value);
void rf_write_doubles(rf_writer *writer, const double *values, size_t count);

/* Writes the size, and then the bytes. */
void rf_write_block(rf_writer *writer, const void *bytes, size_t size);

typedef void (*rf_write_fn)(rf_writer *writer, const void *object);

/* Does the work of a public _save function, given what writes the contents. */
regfit_status rf_save(regfit_context *ctx, rf_saved_kind kind, rf_write_fn write,
                      const void *object, void *buffer, size_t capacity, size_t *size);

/* After its first fault a reader gives only zeros, so a run of reads needs one check. */
typedef struct rf_reader {
    rf_saved_kind kind;
    const unsigned char *next;
    size_t left;
    const char *fault; /* names the first field that was wrong */
} rf_reader;

/* Checks the envelope, and starts at the contents. */
regfit_status rf_reader_open(regfit_context *ctx, rf_saved_kind kind, const void *buffer,
                             size_t size, rf_reader *reader);

/* Records a fault in `field` unless the condition holds. Returns whether all is well so far. */
bool rf_reader_expect(rf_reader *reader, bool condition, const char *field);

/* The same for there being this many words left. It comes before each allocation. */
bool rf_reader_expect_words(rf_reader *reader, uint64_t words, const char *field);

uint64_t rf_read_integer(rf_reader *reader, uint64_t most, const char *field);
double rf_read_double(rf_reader *reader, double least, double most, const char *field);
void rf_read_finite(rf_reader *reader, double *values, size_t count, const char *field);

/* Double-doubles: the high parts and then, unless `lo` is NULL, the low parts. */
void rf_write_precise(rf_writer *writer, const double *hi, const double *lo, size_t count);
void rf_read_precise(rf_reader *reader, double *hi, double *lo, size_t count, const char *field);

/* Points into the buffer, or is NULL if the block is empty. */
const void *rf_read_block(rf_reader *reader, size_t *size, const char *field);

/* Fails on a fault or, when closing, on contents that are left over. */
regfit_status rf_reader_status(regfit_context *ctx, const rf_reader *reader);
regfit_status rf_reader_close(regfit_context *ctx, rf_reader *reader);

#endif
