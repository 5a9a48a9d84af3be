/* Loading and saving a scene file. */
#ifndef KERF_CLI_SCENE_FILE_H
#define KERF_CLI_SCENE_FILE_H

#include "common/console.h"

#include <kerf/scene.h>

typedef struct scene_file_options scene_file_options;

/* `options` may be NULL. Both make `path` the console's subject. */
kerf_status scene_file_load(console *terminal, const char *path, const scene_file_options *options,
                            kerf_scene **scene, kerf_error *error);
kerf_status scene_file_save(console *terminal, const char *path, const scene_file_options *options,
                            kerf_scene *scene, kerf_error *error);

#endif
