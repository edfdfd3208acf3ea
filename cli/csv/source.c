#include "csv/source.h"

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

enum { BUFFER_SIZE = 1 << 16 };

static _Noreturn void fail_to_read(const source *input)
{
    fail("cannot read %s: %s", input->name, strerror(errno));
}

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static _Noreturn void fail_to_copy(const source *input)
{
    fail("cannot copy %s to %s (TMPDIR): %s", input->name, temporary_folder(), strerror(errno));
}

static FILE *open_temporary(const source *input)
{
    char *path = format_text("%s/regfit.XXXXXX", temporary_folder());
    const int descriptor = mkstemp(path);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
    if (!file)
        fail_to_copy(input);
    unlink(path);
    free(path);
    return file;
}

static void copy_bytes(const source *input, FILE *copy)
{
    char bytes[BUFFER_SIZE];
    size_t size = 0;
    while (!ferror(copy) && (size = fread(bytes, 1, sizeof bytes, input->file)) > 0)
        fwrite(bytes, 1, size, copy);
}

static void copy_as_utf8(const source *input, const char *encoding, FILE *copy)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        fail_usage("unknown encoding \"%s\"; 'iconv --list' has the names", encoding);

    char bytes[BUFFER_SIZE];
    char text[BUFFER_SIZE];
    size_t held = 0;
    while (!ferror(copy) && (held += fread(bytes + held, 1, sizeof bytes - held, input->file))) {
        char *in = bytes;
        char *out = text;
        size_t room = sizeof text;
        iconv(converter, &in, &held, &out, &room);
        if (in == bytes)
            fail("%s is not %s text", input->name, encoding);
        fwrite(text, 1, (size_t)(out - text), copy);
        memmove(bytes, in, held);
    }
    iconv_close(converter);
}

static void replace_by_copy(source *input, const char *encoding)
{
    FILE *copy = open_temporary(input);
    if (encoding)
        copy_as_utf8(input, encoding, copy);
    else
        copy_bytes(input, copy);
    if (ferror(input->file))
        fail_to_read(input);
    if (fflush(copy) != 0 || ferror(copy))
        fail_to_copy(input);
    fclose(input->file);
    input->file = copy;
    input->size = (uint64_t)ftello(copy);
}

source source_open(const char *path, const char *encoding)
{
    const bool standard = strcmp(path, "-") == 0;
    source input = {.name = standard ? "standard input" : path,
                    .file = standard ? stdin : fopen(path, "rb")};
    struct stat status;
    if (!input.file || fstat(fileno(input.file), &status) != 0)
        fail_to_read(&input);
    input.size = (uint64_t)status.st_size;
    if (encoding || !S_ISREG(status.st_mode) || ftello(input.file) != 0)
        replace_by_copy(&input, encoding);
    return input;
}

void source_close(source *input)
{
    fclose(input->file);
}

size_t source_read(const source *input, uint64_t offset, char *bytes, size_t size)
{
    if (size > input->size - offset)
        size = (size_t)(input->size - offset);
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pread(fileno(input->file), bytes + done, size - done, (off_t)(offset + done));
        if (count < 0)
            fail_to_read(input);
        if (count == 0)
            fail("%s became shorter while it was being read", input->name);
        done += (size_t)count;
    }
    return size;
}

size_t source_line(const source *input, uint64_t offset)
{
    char bytes[BUFFER_SIZE];
    size_t line = 1;
    bool after_return = false;
    for (uint64_t at = 0; at < offset;) {
        const size_t wanted = offset - at < sizeof bytes ? (size_t)(offset - at) : sizeof bytes;
        const size_t size = source_read(input, at, bytes, wanted);
        for (size_t i = 0; i < size; i++) {
            line += bytes[i] == '\r' || (bytes[i] == '\n' && !after_return);
            after_return = bytes[i] == '\r';
        }
        at += wanted;
    }
    return line;
}
