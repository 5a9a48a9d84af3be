#include "text_files.h"

enum { LARGEST_FILE = 16 << 20 };

kerf_status text_file_open(const kerf_host *host, kerf_text_file *text, input_file *file,
                           kerf_error *error)
{
    if (!text->name)
        return KERF_OK;
    TRY(input_file_open(host, text->name, LARGEST_FILE, file, error));
    text->data = file->bytes.size ? (const void *)file->bytes.data : "";
    text->size = file->bytes.size;
    return KERF_OK;
}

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

kerf_status find_rmb_file(const char *input, kerf_nodes_options *options, buffer *path,
                          kerf_error *error)
{
    if (!options->rmb.name && !options->no_effects && traces_sight(options))
        options->rmb.name = find_beside(input, path);
    return path->failed ? FAIL_NO_MEMORY(error) : KERF_OK;
}
