/* Loading a scene from a file of any kind, and saving one, for every command that has a scene. */
#ifndef KERF_CLI_SCENE_FILE_H
#define KERF_CLI_SCENE_FILE_H

#include "common/arguments.h"
#include "common/console.h"

#include <kerf/bridge.h>
#include <kerf/import.h>

/* All zeros gives the defaults. */
typedef struct scene_file_options {
    const char *map, *iwad;          /* For a Doom WAD. */
    const kerf_terrain_camera *view; /* For a terrain store. */
    const char *clip;
    bool allow_outside_paths;
    bool no_extras;
    bool was_niff; /* Set by scene_file_load(). */
} scene_file_options;

/* A command that loads a scene puts SCENE_FILE_OPTIONS in its table and SCENE_FILE_HELP in its
 * help, and passes each option to scene_file_option(). */
enum { OPTION_MAP = FIRST_LONG_OPTION + 100, OPTION_IWAD, OPTION_CLIP, OPTION_OUTSIDE };

/* clang-format off */
#define SCENE_FILE_OPTIONS                                                                         \
    {OPTION_MAP, "map", true}, {OPTION_IWAD, "iwad", true}, {OPTION_CLIP, "clip", true},           \
    {OPTION_OUTSIDE, "allow-outside-paths", false}
/* clang-format on */

#define SCENE_FILE_HELP                                                                            \
    "  --map NAME             of a Doom WAD, the map to take (default: its first)\n"               \
    "  --iwad FILE            the game's WAD, for the textures that IN lacks\n"                    \
    "  --clip NAME            of several animations, the one to take, by name or number\n"         \
    "  --allow-outside-paths  read textures and buffers outside the input's folder\n"

/* False if `id` is none of those. */
bool scene_file_option(const arguments *line, int id, scene_file_options *options);

/* Fails as a wrong command line unless `output` is named as a format that can be saved. */
void scene_file_require_output(const arguments *line, const char *output);
/* Likewise if `output`, which may be NULL, is one of the files to be loaded. */
void scene_file_protect(const arguments *line, const char *output, const char *input,
                        const scene_file_options *options);

/* `options` may be NULL. Both make `path` the console's subject. */
kerf_status scene_file_load(console *terminal, const char *path, scene_file_options *options,
                            kerf_scene **scene, kerf_error *error);
kerf_status scene_file_save(console *terminal, const char *path, const scene_file_options *options,
                            const kerf_scene *scene, kerf_error *error);

#endif
