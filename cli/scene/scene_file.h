/* Loading a scene from a file of any kind, and saving one, for every command that has a scene. */
#ifndef KERF_CLI_SCENE_FILE_H
#define KERF_CLI_SCENE_FILE_H

#include "base/file.h"
#include "common/arguments.h"
#include "common/console.h"

#include <kerf/bridge.h>
#include <kerf/import.h>

typedef enum input_kind {
    INPUT_WAD = 1,
    INPUT_TERRAIN = 2,
    INPUT_NIFF = 4,
    INPUT_GLTF = 8,
    INPUT_FOREIGN = 16,
} input_kind;

typedef struct restricted_option {
    const char *name;
    unsigned kinds; /* The inputs that it has an effect on. */
} restricted_option;

/* All zeros gives the defaults. */
typedef struct scene_file_options {
    const char *map, *iwad;          /* For a Doom WAD. */
    const kerf_terrain_camera *view; /* For a terrain store. */
    bool takes_view;                 /* The command has options that set `view`. */
    const char *clip;
    bool allow_outside_paths;
    bool no_extras;
    restricted_option restricted[12]; /* Set by scene_file_restrict(). */
    const char *output;               /* Set by scene_file_protect(). */
    input_kind kind;                  /* Set by scene_file_open(). */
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
/* Has the option just read warned of, if the input turns out to be of none of `kinds`. */
void scene_file_restrict(const arguments *line, scene_file_options *options, unsigned kinds);

/* Fails as a wrong command line unless `output` is named as a format that can be saved. */
void scene_file_require_output(const arguments *line, const char *output);
/* Likewise if `output`, which may be NULL, is one of the files to be loaded. Those that the input
 * names are found later, in reading it. */
void scene_file_protect(const arguments *line, const char *output, const char *input,
                        scene_file_options *options);

/* The two halves of scene_file_load(), for a command that looks at the kind between them. */
kerf_status scene_file_open(console *terminal, const char *path, scene_file_options *options,
                            input_file *file, kerf_error *error);
kerf_status scene_file_read(console *terminal, const char *path, byte_span file,
                            const scene_file_options *options, kerf_scene **scene,
                            kerf_error *error);

/* Both make `path` the console's subject. In saving, `options` may be NULL. */
kerf_status scene_file_load(console *terminal, const char *path, scene_file_options *options,
                            kerf_scene **scene, kerf_error *error);
kerf_status scene_file_save(console *terminal, const char *path, const scene_file_options *options,
                            const kerf_scene *scene, kerf_error *error);

#endif
