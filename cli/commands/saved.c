#include "commands/saved.h"

#include <string.h>

#include "base/library.h"
#include "base/memory.h"

static const char FORMAT_KEY[] = "regfit_command";
enum { FORMAT_VERSION = 1 };

void saved_write(FILE *file, const regfit_model *model, const schema *inputs, const char *missing,
                 json_t *report)
{
    /* What the model itself holds is not stored twice. */
    json_t *rest = json_copy(report);
    json_object_del(rest, "coefficients");
    json_object_del(rest, "inference");
    json_t *metadata = json_pack("{si so ss* so}", FORMAT_KEY, FORMAT_VERSION, "columns",
                                 schema_to_json(inputs), "missing", missing, "report", rest);
    char *text = json_dumps(metadata, JSON_COMPACT);

    size_t size = 0;
    check(regfit_model_save(library(), model, text, strlen(text), NULL, 0, &size));
    void *bytes = allocate(size, 1);
    check(regfit_model_save(library(), model, text, strlen(text), bytes, size, &size));
    fwrite(bytes, 1, size, file);
    free(bytes);
    free(text);
    json_decref(metadata);
}

static json_t *read_metadata(const regfit_model *model, const char *name)
{
    json_t *metadata =
        json_loadb(regfit_model_metadata(model), regfit_model_metadata_size(model), 0, NULL);
    const json_t *version = json_object_get(metadata, FORMAT_KEY);
    if (version && json_integer_value(version) != FORMAT_VERSION)
        fail("%s was saved by a newer regfit", name);
    if (version)
        return metadata;
    json_decref(metadata);
    return NULL;
}

saved_model saved_read(const char *path)
{
    source input = source_open(path, NULL);
    if (input.size > memory_limit() / 2)
        fail("%s is too large to be a model that fits in memory", input.name);
    char *bytes = allocate((size_t)input.size, 1);
    const size_t size = source_read(&input, 0, bytes, (size_t)input.size);
    saved_model saved = {0};
    if (regfit_model_load(library(), bytes, size, &saved.model) != REGFIT_OK)
        fail("cannot load %s as a model: %s", input.name, regfit_context_message(library()));
    saved.metadata = read_metadata(saved.model, input.name);
    free(bytes);
    source_close(&input);
    return saved;
}

void saved_free(saved_model *saved)
{
    regfit_model_free(saved->model);
    json_decref(saved->metadata);
}
