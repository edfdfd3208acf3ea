#include "core/bytes.h"

#include "core/checksum.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The magic, the version and the length come first, and the checksum last, in every version. */
enum { VERSION_AT = 8, LENGTH_AT = 16, HEADER_BYTES = 24, ENVELOPE_BYTES = 32 };

static const struct {
    char magic[RF_WORD_BYTES + 1], name[8];
    uint64_t version;
} KINDS[] = {
    [RF_SAVED_MODEL] = {"regfit-m", "model", 1},
    [RF_SAVED_STREAM] = {"regfit-s", "stream", 1},
};

/* A low part is a few units in the last place of its high part, at most. */
static const double LARGEST_LOW_PART = 0x1p-48;

/* Words are the same going out as coming in: either unchanged or reversed. */
static void copy_words(void *to, const void *from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t word =
            rf_little_endian_word((const unsigned char *)from + i * RF_WORD_BYTES);
        memcpy((unsigned char *)to + i * RF_WORD_BYTES, &word, sizeof word);
    }
}

static void write_words(rf_writer *writer, const void *words, size_t count)
{
    if (writer->buffer)
        copy_words(writer->buffer + writer->size, words, count);
    writer->size += count * RF_WORD_BYTES;
}

static void write_bytes(rf_writer *writer, const void *bytes, size_t size)
{
    if (writer->buffer && size > 0)
        memcpy(writer->buffer + writer->size, bytes, size);
    writer->size += size;
}

void rf_write_integer(rf_writer *writer, uint64_t value)
{
    write_words(writer, &value, 1);
}

void rf_write_double(rf_writer *writer, double value)
{
    write_words(writer, &value, 1);
}

void rf_write_doubles(rf_writer *writer, const double *values, size_t count)
{
    write_words(writer, values, count);
}

void rf_write_precise(rf_writer *writer, const double *hi, const double *lo, size_t count)
{
    write_words(writer, hi, count);
    write_words(writer, lo, lo ? count : 0);
}

void rf_write_block(rf_writer *writer, const void *bytes, size_t size)
{
    rf_write_integer(writer, size);
    write_bytes(writer, bytes, size);
}

regfit_status rf_save(regfit_context *ctx, rf_saved_kind kind, rf_write_fn write,
                      const void *object, void *buffer, size_t capacity, size_t *size)
{
    RF_REQUIRE(ctx, size);
    rf_writer counter = {NULL, ENVELOPE_BYTES};
    write(&counter, object);
    *size = counter.size;
    if (!buffer)
        return REGFIT_OK;
    if (capacity < counter.size)
        return RF_INVALID(ctx,
                          "the buffer is too small: capacity is %zu, and the %s takes %zu bytes",
                          capacity, KINDS[kind].name, counter.size);
    rf_writer writer = {buffer, 0};
    write_bytes(&writer, KINDS[kind].magic, RF_WORD_BYTES);
    rf_write_integer(&writer, KINDS[kind].version);
    rf_write_integer(&writer, counter.size);
    write(&writer, object);
    rf_write_integer(&writer, rf_checksum(writer.buffer, writer.size));
    return REGFIT_OK;
}

#define REFUSE(ctx, ...) RF_FAIL(ctx, REGFIT_ERROR_FORMAT, __VA_ARGS__)

static bool starts_as(rf_saved_kind kind, const unsigned char *bytes, size_t size)
{
    return size == 0 || memcmp(bytes, KINDS[kind].magic, rf_min(size, RF_WORD_BYTES)) == 0;
}

static regfit_status check_kind_and_length(regfit_context *ctx, rf_saved_kind kind,
                                           const unsigned char *bytes, size_t size)
{
    const char *name = KINDS[kind].name;
    const rf_saved_kind other = kind == RF_SAVED_MODEL ? RF_SAVED_STREAM : RF_SAVED_MODEL;
    if (!starts_as(kind, bytes, size))
        return starts_as(other, bytes, size)
                   ? REFUSE(ctx, "the bytes are a saved %s, not a %s", KINDS[other].name, name)
                   : REFUSE(ctx, "the bytes are not a saved %s: they do not start with \"%s\"",
                            name, KINDS[kind].magic);
    if (size < ENVELOPE_BYTES)
        return REFUSE(ctx, "the saved %s is truncated: it has only %zu bytes", name, size);
    const uint64_t length = rf_little_endian_word(bytes + LENGTH_AT);
    if (size < length)
        return REFUSE(ctx, "the saved %s is truncated: it has %zu of its %" PRIu64 " bytes", name,
                      size, length);
    if (size > length)
        return REFUSE(ctx, "the saved %s is damaged: it has %zu bytes, and was saved with %" PRIu64,
                      name, size, length);
    return REGFIT_OK;
}

regfit_status rf_reader_open(regfit_context *ctx, rf_saved_kind kind, const void *buffer,
                             size_t size, rf_reader *reader)
{
    if (size > 0)
        RF_REQUIRE(ctx, buffer);
    const unsigned char *bytes = buffer;
    RF_TRY(check_kind_and_length(ctx, kind, bytes, size));
    const size_t summed = size - RF_WORD_BYTES;
    if (rf_checksum(bytes, summed) != rf_little_endian_word(bytes + summed))
        return REFUSE(ctx, "the saved %s is damaged: its checksum does not match",
                      KINDS[kind].name);
    const uint64_t version = rf_little_endian_word(bytes + VERSION_AT);
    if (version > KINDS[kind].version)
        return REFUSE(ctx,
                      "the %s was saved by a newer release: its format version is %" PRIu64
                      ", and this one reads up to %" PRIu64,
                      KINDS[kind].name, version, KINDS[kind].version);
    *reader = (rf_reader){kind, bytes + HEADER_BYTES, size - ENVELOPE_BYTES, NULL};
    rf_reader_expect(reader, version > 0, "version");
    return rf_reader_status(ctx, reader);
}

bool rf_reader_expect(rf_reader *reader, bool condition, const char *field)
{
    if (!condition && !reader->fault)
        reader->fault = field;
    return !reader->fault;
}

bool rf_reader_expect_words(rf_reader *reader, uint64_t words, const char *field)
{
    return rf_reader_expect(reader, words <= reader->left / RF_WORD_BYTES, field);
}

static const unsigned char *take(rf_reader *reader, size_t size)
{
    reader->next += size;
    reader->left -= size;
    return reader->next - size;
}

static void read_words(rf_reader *reader, void *words, size_t count, const char *field)
{
    if (rf_reader_expect_words(reader, count, field))
        copy_words(words, take(reader, count * RF_WORD_BYTES), count);
    else
        memset(words, 0, count * RF_WORD_BYTES);
}

uint64_t rf_read_integer(rf_reader *reader, uint64_t most, const char *field)
{
    uint64_t value = 0;
    read_words(reader, &value, 1, field);
    return rf_reader_expect(reader, value <= most, field) ? value : 0;
}

double rf_read_double(rf_reader *reader, double least, double most, const char *field)
{
    double value = 0.0;
    read_words(reader, &value, 1, field);
    return rf_reader_expect(reader, value >= least && value <= most, field) ? value : 0.0;
}

void rf_read_finite(rf_reader *reader, double *values, size_t count, const char *field)
{
    read_words(reader, values, count, field);
    size_t finite = 0;
    for (size_t i = 0; i < count; i++)
        finite += fabs(values[i]) <= DBL_MAX;
    rf_reader_expect(reader, finite == count, field);
}

void rf_read_precise(rf_reader *reader, double *hi, double *lo, size_t count, const char *field)
{
    rf_read_finite(reader, hi, count, field);
    if (!lo)
        return;
    read_words(reader, lo, count, field);
    size_t small = 0;
    for (size_t i = 0; i < count; i++)
        small += fabs(lo[i]) <= LARGEST_LOW_PART * fabs(hi[i]) + DBL_MIN;
    rf_reader_expect(reader, small == count, field);
}

const void *rf_read_block(rf_reader *reader, size_t *size, const char *field)
{
    const uint64_t stated = rf_read_integer(reader, UINT64_MAX, field);
    *size = rf_reader_expect(reader, stated <= reader->left, field) ? (size_t)stated : 0;
    return *size > 0 ? take(reader, *size) : NULL;
}

regfit_status rf_reader_status(regfit_context *ctx, const rf_reader *reader)
{
    if (reader->fault)
        return REFUSE(ctx, "the saved %s is damaged: invalid %s", KINDS[reader->kind].name,
                      reader->fault);
    return REGFIT_OK;
}

regfit_status rf_reader_close(regfit_context *ctx, rf_reader *reader)
{
    rf_reader_expect(reader, reader->left == 0, "bytes after the last field");
    return rf_reader_status(ctx, reader);
}
