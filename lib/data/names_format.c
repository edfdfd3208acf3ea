#include "data/names_format.h"

#include "core/memory.h"

#include <string.h>

void rf_write_names(rf_writer *writer, const rf_names *names)
{
    const char *text = names ? names->text : NULL;
    rf_write_block(writer, text, text ? names->bytes : 0);
}

rf_names rf_read_names(rf_call *call, rf_reader *reader, size_t count)
{
    size_t bytes = 0;
    const char *text = rf_read_block(reader, &bytes, "names");
    if (!text || !rf_reader_expect(reader, count <= bytes && text[bytes - 1] == '\0', "names"))
        return (rf_names){0};
    const rf_names names = {count, bytes, RF_NEW(call, size_t, count), (char *)text};
    size_t found = 0, at = 0;
    for (; found < count && at < bytes; at += strlen(text + at) + 1)
        names.offsets[found++] = at;
    return rf_reader_expect(reader, found == count && at == bytes, "names") ? names : (rf_names){0};
}
