#include "saved.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 14 };

saved saved_file(int which)
{
    static const char *const names[] = {"plain_model", "named_model", "polynomial_model",
                                        "inference_model", "stream"};
    const char *path = source_path(test_format("tests/formats/v1_%s.bin", names[which]));
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot open %s", path);
    saved read = {test_allocate(LARGEST_FILE, 1), 0};
    read.size = fread(read.bytes, 1, LARGEST_FILE, file);
    fclose(file);
    set_scene(names[which]);
    return resized(read, read.size);
}

saved resized(saved from, size_t size)
{
    const saved to = {release_later(free, calloc(size ? size : 1, 1)), size};
    memcpy(to.bytes, from.bytes, size < from.size ? size : from.size);
    return to;
}

saved save_model(const regfit_model *model, const void *metadata, size_t metadata_size)
{
    saved out = {NULL, 0};
    OK(regfit_model_save(context(), model, metadata, metadata_size, NULL, 0, &out.size));
    out.bytes = test_allocate(out.size, 1);
    OK(regfit_model_save(context(), model, metadata, metadata_size, out.bytes, out.size,
                         &out.size));
    return out;
}

saved save_stream(const regfit_stream *stream)
{
    saved out = {NULL, 0};
    OK(regfit_stream_save(context(), stream, NULL, 0, &out.size));
    out.bytes = test_allocate(out.size, 1);
    OK(regfit_stream_save(context(), stream, out.bytes, out.size, &out.size));
    return out;
}

regfit_model *load_model(saved from)
{
    regfit_model *model = NULL;
    OK(regfit_model_load(context(), from.bytes, from.size, &model));
    return keep_model(model);
}

regfit_stream *load_stream(saved from)
{
    regfit_stream *stream = NULL;
    OK(regfit_stream_load(context(), from.bytes, from.size, &stream));
    return keep_stream(stream);
}

void expect_same_bytes(saved actual, saved expected)
{
    ck_assert_uint_eq(actual.size, expected.size);
    ck_assert_mem_eq(actual.bytes, expected.bytes, expected.size);
}
