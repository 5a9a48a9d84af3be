#include "scene_file.h"

#include "base/file.h"

#include <kerf/niff.h>

kerf_status scene_file_load(console *terminal, const char *path, const scene_file_options *options,
                            kerf_scene **scene, kerf_error *error)
{
    (void)options;
    terminal->subject = path;
    input_file file;
    TRY(input_file_open(&terminal->host, path, UINT32_MAX, &file, error));
    kerf_status status =
        kerf_niff_read(&terminal->host, file.bytes.data, file.bytes.size, scene, error);
    input_file_close(&file);
    return status;
}

kerf_status scene_file_save(console *terminal, const char *path, const scene_file_options *options,
                            kerf_scene *scene, kerf_error *error)
{
    (void)options;
    terminal->subject = path;
    kerf_bytes bytes;
    TRY(kerf_niff_write(&terminal->host, scene, &bytes, error));
    kerf_status status = file_save(&terminal->host, path, bytes.data, bytes.size, error);
    kerf_bytes_free(&terminal->host, &bytes);
    return status;
}
