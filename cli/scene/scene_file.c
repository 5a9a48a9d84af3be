#include "scene_file.h"

#include "base/file.h"
#include "crash_guard.h"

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

void scene_file_require_output(const arguments *line, const char *output)
{
    static const char *const endings[] = {".niff", ".nif", ".glb", ".gltf", ".obj", NULL};
    arguments_require(line, output != NULL, "output");
    arguments_output_ending(line, output, endings);
}

void scene_file_protect(const arguments *line, const char *output, const char *input,
                        const scene_file_options *options)
{
    arguments_protect_input(line, output, input);
    arguments_protect_input(line, output, options->iwad);
}

static kerf_status load_level(const kerf_host *host, byte_span file,
                              const scene_file_options *options, kerf_scene **scene,
                              kerf_error *error)
{
    input_file iwad = {0};
    if (options->iwad)
        TRY(input_file_open(host, options->iwad, UINT32_MAX, &iwad, error));
    kerf_wad_scene_options level = {sizeof level, options->map, iwad.bytes.data, iwad.bytes.size};
    kerf_status status = kerf_scene_from_wad(host, file.data, file.size, &level, scene, error);
    input_file_close(&iwad);
    return status;
}

static kerf_status load_terrain(const kerf_host *host, const char *path,
                                const scene_file_options *options, kerf_scene **scene,
                                kerf_error *error)
{
    if (!options->view)
        return FAIL(
            error, KERF_ERROR_ARGUMENT,
            "it is a terrain; 'kerf scene convert' makes a scene of it, given --eye and --at");
    kerf_terrain *terrain;
    TRY(kerf_terrain_open(host, path, &terrain, error));
    kerf_status status = kerf_scene_from_terrain(host, terrain, options->view, scene, error);
    kerf_terrain_close(terrain);
    return status;
}

static kerf_status load(const kerf_host *host, const char *path, byte_span file,
                        const scene_file_options *options, kerf_scene **scene, kerf_error *error)
{
    if (kerf_wad_recognize(host, file.data, file.size))
        return load_level(host, file, options, scene, error);
    if (options->map || options->iwad)
        host_report(host, KERF_WARNING, "--map and --iwad are ignored, as this is not a WAD");
    if (kerf_terrain_recognize(file.data, file.size))
        return load_terrain(host, path, options, scene, error);
    kerf_import_options importing = {.struct_size = sizeof importing,
                                     .path = path,
                                     .clip = options->clip,
                                     .ignore_extras = options->no_extras,
                                     .allow_outside_paths = options->allow_outside_paths};
    /* A crash in kerf's own readers must stay a crash, for tests to see. */
    bool is_foreign = !options->was_niff && !kerf_gltf_recognize(file.data, file.size);
    if (is_foreign)
        crash_guard_raise(path);
    kerf_status status = kerf_scene_import(host, file.data, file.size, &importing, scene, error);
    if (is_foreign)
        crash_guard_lower();
    return status;
}

kerf_status scene_file_load(console *terminal, const char *path, scene_file_options *options,
                            kerf_scene **scene, kerf_error *error)
{
    /* Only a terrain store can be so large, and it is not read whole. */
    const uint64_t size_limit = 1ull << 40;
    scene_file_options defaults = {0};
    options = options ? options : &defaults;
    terminal->subject = path;
    *scene = NULL;
    input_file file;
    TRY(input_file_open(&terminal->host, path, size_limit, &file, error));
    options->was_niff = kerf_niff_recognize(file.bytes.data, file.bytes.size);
    kerf_status status = load(&terminal->host, path, file.bytes, options, scene, error);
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
    console_will_write(terminal, path);
    kerf_export_options exporting = {sizeof exporting, choose_extras(options)};
    TRY(kerf_scene_export(&terminal->host, scene, path, &exporting, error));
    if (kerf_scene_format_of(path) == KERF_SCENE_NIFF)
        kerf_scene_warn_of_limits(scene);
    return KERF_OK;
}
