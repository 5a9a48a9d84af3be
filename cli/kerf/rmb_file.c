#include "rmb_file.h"

enum { LARGEST_FILE = 16 << 20 };

static bool traces_sight(const kerf_nodes_options *options)
{
    if (options->only && !(options->only & KERF_PART_REJECT))
        return false;
    bool may_keep = options->reject == KERF_REJECT_AUTO || options->reject == KERF_REJECT_KEEP;
    return options->reject == KERF_REJECT_REAL || (may_keep && options->effort == KERF_EFFORT_BEST);
}

static const char *find_beside(const char *input, buffer *path)
{
    static const char *const extensions[] = {".rej", ".REJ"};
    const char *dot = strrchr(input, '.');
    size_t stem = dot && !strpbrk(dot, "/\\") ? (size_t)(dot - input) : strlen(input);
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        path->size = 0;
        buffer_put(path, input, stem);
        buffer_put(path, extensions[i], strlen(extensions[i]) + 1);
        if (!path->failed && file_exists((const char *)path->data))
            return (const char *)path->data;
    }
    return NULL;
}

kerf_status rmb_file_open(const kerf_host *host, const char *input, kerf_nodes_options *options,
                          rmb_file *self, kerf_error *error)
{
    *self = (rmb_file){.path = {.host = host}};
    if (!options->rmb_name && !options->no_effects && traces_sight(options))
        options->rmb_name = find_beside(input, &self->path);
    if (self->path.failed)
        return FAIL_NO_MEMORY(error);
    if (options->rmb_name)
        TRY(input_file_open(host, options->rmb_name, LARGEST_FILE, &self->text, error));
    options->rmb = self->text.bytes.data;
    options->rmb_size = self->text.bytes.size;
    return KERF_OK;
}

void rmb_file_close(rmb_file *self)
{
    input_file_close(&self->text);
    buffer_free(&self->path);
}
