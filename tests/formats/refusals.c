/* Bytes that must not load, and buffers that cannot be saved into. */
#include "core/checksum.h"
#include "saved.h"

#include <string.h>

enum { WORD = 8, VERSION_WORD = 1, LENGTH_WORD = 2, FIRST_FIELD = 3 };

#define BITS_OF_NAN UINT64_C(0x7ff8000000000000)
#define BITS_OF_THREE UINT64_C(0x4008000000000000)
#define BITS_OF_MINUS_ONE UINT64_C(0xbff0000000000000)
#define BITS_OF_1E19 UINT64_C(0x43e158e460913d00)

static void expect_refused(int which, saved from, const char *words)
{
    regfit_model *model = NULL;
    regfit_stream *stream = NULL;
    REFUSED(REGFIT_ERROR_FORMAT,
            which == STREAM ? regfit_stream_load(context(), from.bytes, from.size, &stream)
                            : regfit_model_load(context(), from.bytes, from.size, &model),
            words);
    EXPECT(!model && !stream, "a refusal gave a handle");
}

static void put_word(saved into, size_t offset, uint64_t value)
{
    for (size_t k = 0; k < WORD; k++)
        into.bytes[offset + k] = (unsigned char)(value >> 8 * k);
}

/* Makes the length and the checksum right. */
static saved sealed(saved changed)
{
    put_word(changed, LENGTH_WORD * WORD, changed.size);
    put_word(changed, changed.size - WORD, rf_checksum(changed.bytes, changed.size - WORD));
    return changed;
}

/* The values are the reference implementation's, at lengths that reach each of its loops. */
START_TEST(checksum_is_xxh64)
{
    static const struct {
        size_t size;
        uint64_t sum;
    } known[] = {
        {0, UINT64_C(0xef46db3751d8e999)},   {3, UINT64_C(0x3b7131b86ae349f4)},
        {31, UINT64_C(0xb572fcb82906fff8)},  {32, UINT64_C(0x9fdc761cfc1d8305)},
        {111, UINT64_C(0xa07da6de4d8ae7ce)},
    };
    unsigned char bytes[128];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(255 - 3 * i);
    for (size_t k = 0; k < LENGTH(known); k++)
        ck_assert_uint_eq(rf_checksum(bytes, known[k].size), known[k].sum);
}
END_TEST

START_TEST(every_truncation_is_refused)
{
    const saved file = saved_file(_i);
    for (size_t size = 0; size < file.size; size++) {
        expect_refused(_i, resized(file, size), "truncated");
        if (size >= (FIRST_FIELD + 1) * WORD)
            expect_refused(_i, sealed(resized(file, size)), "damaged&invalid");
    }
}
END_TEST

START_TEST(extra_bytes_are_refused)
{
    const saved file = saved_file(_i);
    expect_refused(_i, resized(file, file.size + 1), "damaged");
    expect_refused(_i, sealed(resized(file, file.size + WORD)), "damaged&after the last field");
}
END_TEST

START_TEST(every_flipped_bit_is_refused)
{
    const saved file = saved_file(_i);
    for (size_t at = 0; at < file.size; at++) {
        const char *words = at < WORD                  ? "not a saved"
                            : at / WORD == LENGTH_WORD ? "truncated|damaged"
                                                       : "checksum";
        for (int bit = 0; bit < 8; bit++) {
            file.bytes[at] ^= 1U << bit;
            expect_refused(_i, file, words);
            file.bytes[at] ^= 1U << bit;
        }
    }
}
END_TEST

START_TEST(newer_version_is_refused)
{
    const saved file = saved_file(_i);
    put_word(file, VERSION_WORD * WORD, 2);
    expect_refused(_i, sealed(file), "newer&version is 2");
    put_word(file, VERSION_WORD * WORD, 0);
    expect_refused(_i, sealed(file), "damaged&version");
}
END_TEST

START_TEST(other_kind_is_named)
{
    expect_refused(PLAIN, saved_file(STREAM), "a saved stream, not a model");
    expect_refused(STREAM, saved_file(PLAIN), "a saved model, not a stream");
    expect_refused(PLAIN, (saved){(unsigned char *)"x,y\n1,2\n", 8}, "not a saved model");
}
END_TEST

/* Offsets follow docs/formats.md, in words from the first field, or back from the checksum. */
static const struct {
    int file, word;
    uint64_t value;
    const char *field;
} WRONG_FIELDS[] = {
    {PLAIN, 0, 4, "method"},
    {PLAIN, 1, 2, "lambda scale"},
    {PLAIN, 2, BITS_OF_MINUS_ONE, "lambda"},
    {PLAIN, 3, BITS_OF_THREE, "l1 ratio"},
    {PLAIN, 4, BITS_OF_NAN, "KKT"},
    {PLAIN, 6, 4, "rank"},
    {PLAIN, 7, UINT64_MAX, "input count"},
    {PLAIN, 7, INT32_MAX, "feature count"},
    {PLAIN, 8, 101, "degree"},
    {PLAIN, 8, 100, "feature count"},
    {PLAIN, 9, 2, "interactions"},
    {PLAIN, 12, BITS_OF_NAN, "intercept"},
    {PLAIN, 15, BITS_OF_NAN, "coefficients"},
    {PLAIN, 16, 5, "inference state"},
    {PLAIN, 17, UINT64_MAX, "names"},
    {PLAIN, 18, 1, "metadata"},
    {NAMED, 17, 5, "names"},
    {NAMED, 17, 8, "names"},
    {NAMED, 18, 0, "names"},
    {POLYNOMIAL, 11, BITS_OF_NAN, "shifts"},
    {POLYNOMIAL, 14, BITS_OF_THREE, "scales"},
    {POLYNOMIAL, 14, 0, "scales"},
    {POLYNOMIAL, 17, 0, "polynomial flag"},
    {POLYNOMIAL, 29, BITS_OF_THREE, "polynomial"},
    {INFERENCE, 27, 0, "weight"},
    {INFERENCE, 29, BITS_OF_MINUS_ONE, "residual"},
    {INFERENCE, 36, 2, "dependence flag"},
    {INFERENCE, 37, BITS_OF_MINUS_ONE, "inverse"},
    {STREAM, 0, 16385, "column count"},
    {STREAM, 1, 0, "fold count"},
    {STREAM, 1, 10000, "fold count"},
    {STREAM, -70, UINT64_MAX, "row count"},
    {STREAM, -70, 0, "weight"},
    {STREAM, -67, BITS_OF_NAN, "means"},
    {STREAM, -59, BITS_OF_MINUS_ONE, "moments"},
    {STREAM, -53, BITS_OF_1E19, "moments"},
    {STREAM, -35, 1, "weight"},
    {STREAM, -32, BITS_OF_THREE, "moments"},
};

START_TEST(wrong_field_is_named)
{
    const saved file = saved_file(WRONG_FIELDS[_i].file);
    const int word = WRONG_FIELDS[_i].word;
    put_word(file,
             word >= 0 ? (size_t)(FIRST_FIELD + word) * WORD
                       : file.size - (size_t)(1 - word) * WORD,
             WRONG_FIELDS[_i].value);
    expect_refused(WRONG_FIELDS[_i].file, sealed(file),
                   test_format("invalid&%s", WRONG_FIELDS[_i].field));
}
END_TEST

START_TEST(small_buffer_is_left_alone_and_the_size_is_told)
{
    const saved file = saved_file(_i), buffer = resized(file, file.size - 1);
    size_t size = 0;
    memset(buffer.bytes, 0x55, buffer.size);
    const saved before = resized(buffer, buffer.size);
    INVALID(_i == STREAM
                ? regfit_stream_save(context(), load_stream(file), buffer.bytes, buffer.size, &size)
                : regfit_model_save(context(), load_model(file), NULL, 0, buffer.bytes, buffer.size,
                                    &size),
            "too small");
    ck_assert_uint_eq(size, file.size);
    expect_same_bytes(buffer, before);
}
END_TEST

START_TEST(missing_arguments_are_named)
{
    const regfit_model *model = load_model(saved_file(PLAIN));
    regfit_model *loaded = NULL;
    size_t size = 0;
    INVALID(regfit_model_save(context(), NULL, NULL, 0, NULL, 0, &size), "model");
    INVALID(regfit_model_save(context(), model, NULL, 4, NULL, 0, &size), "metadata");
    INVALID(regfit_model_save(context(), model, "", SIZE_MAX, NULL, 0, &size), "metadata_size");
    INVALID(regfit_model_save(context(), model, NULL, 0, NULL, 0, NULL), "size");
    INVALID(regfit_model_load(context(), NULL, 200, &loaded), "buffer");
    INVALID(regfit_stream_save(context(), NULL, NULL, 0, &size), "stream");
    INVALID(regfit_stream_load(context(), "", 0, NULL), "stream");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("refusals");
    add_test(suite, checksum_is_xxh64);
    add_table_test(suite, every_truncation_is_refused, SAVED_FILES);
    add_table_test(suite, extra_bytes_are_refused, SAVED_FILES);
    add_table_test(suite, every_flipped_bit_is_refused, SAVED_FILES);
    add_table_test(suite, newer_version_is_refused, SAVED_FILES);
    add_test(suite, other_kind_is_named);
    add_table_test(suite, wrong_field_is_named, LENGTH(WRONG_FIELDS));
    add_table_test(suite, small_buffer_is_left_alone_and_the_size_is_told, SAVED_FILES);
    add_test(suite, missing_arguments_are_named);
    return suite;
}
