/** Where kerf's parts meet: Doom maps and terrain as scenes, with y up and north along -z. */
#ifndef KERF_BRIDGE_H
#define KERF_BRIDGE_H

#include <kerf/scene.h>
#include <kerf/selection.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Whether the bytes start as a WAD, a pk3 or a pk7 does, even if kerf_scene_from_wad() will refuse
 *  them. A zip archive does not count if it holds a model, as a 3MF does, and no WAD. */
KERF_API bool kerf_wad_recognize(const void *data, size_t size);

/** Which map kerf_scene_from_wad() takes, and where it finds textures. */
typedef struct kerf_wad_scene_options {
    size_t struct_size;
    const char *map;  /**< Default: the file's first. */
    const void *iwad; /**< The game's WAD, for the textures and the palette that the file lacks. */
    size_t iwad_size;
    const char *iwad_name; /**< For messages. */
} kerf_wad_scene_options;

/** A map as closed, textured surfaces in map units, with a terrain Coll and a Cam at the player's
 *  start. On KERF_OK, pass *scene to kerf_scene_free(); it keeps no pointer into either file.
 *  Otherwise it is NULL. `options` may be NULL. */
KERF_API kerf_status kerf_scene_from_wad(const kerf_host *host, const void *data, size_t size,
                                         const kerf_wad_scene_options *options, kerf_scene **scene,
                                         kerf_error *error);

/** What `camera` selects of a terrain, stitched and lit, with a terrain Coll and a Cam. The result
 *  is as kerf_scene_from_wad()'s. */
KERF_API kerf_status kerf_scene_from_terrain(const kerf_host *host, const kerf_terrain *terrain,
                                             const kerf_terrain_camera *camera, kerf_scene **scene,
                                             kerf_error *error);

#ifdef __cplusplus
}
#endif

#endif
