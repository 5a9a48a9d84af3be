#include "scene_file.h"

#include "base/file.h"

#include <kerf/niff.h>

bool scene_file_option(const arguments *line, int id, scene_file_options *options)
{
    switch (id) {
    case OPTION_MAP: options->map = line->value; return true;
    case OPTION_IWAD: options->iwad = line->value; return true;
    case OPTION_CLIP: options->clip = line->value; return true;
    case OPTION_OUTSIDE: options->allow_outside_paths = true; return true;
    default: return false;
    }
}

kerf_status scene_file_load(console *terminal, const char *path, scene_file_options *options,
                            kerf_scene **scene, kerf_error *error)
{
    scene_file_options defaults = {0};
    options = options ? options : &defaults;
    terminal->subject = path;
    *scene = NULL;
    input_file file;
    TRY(input_file_open(&terminal->host, path, UINT32_MAX, &file, error));
    options->was_niff = kerf_niff_recognize(file.bytes.data, file.bytes.size);
    kerf_import_options importing = {sizeof importing, path, options->allow_outside_paths,
                                     options->clip, options->no_extras};
    kerf_status status = kerf_scene_import(&terminal->host, file.bytes.data, file.bytes.size,
                                           &importing, scene, error);
    input_file_close(&file);
    return status;
}

/* A scene that was never NIFF has nothing to come back exactly to. */
static kerf_gltf_extras choose_extras(const scene_file_options *options)
{
    if (options && options->no_extras)
        return KERF_GLTF_EXTRAS_NONE;
    return !options || options->was_niff ? KERF_GLTF_EXTRAS_EXACT : KERF_GLTF_EXTRAS_LEAN;
}

kerf_status scene_file_save(console *terminal, const char *path, const scene_file_options *options,
                            const kerf_scene *scene, kerf_error *error)
{
    terminal->subject = path;
    kerf_export_options exporting = {sizeof exporting, choose_extras(options)};
    TRY(kerf_scene_export(&terminal->host, scene, path, &exporting, error));
    if (kerf_scene_format_of(path) == KERF_SCENE_NIFF)
        kerf_scene_warn_of_limits(scene);
    return KERF_OK;
}
