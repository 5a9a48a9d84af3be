/* Removing the nodes that an edit leaves unlinked. Those that were unlinked before it stay. */
#ifndef KERF_GLTF_SWEEP_H
#define KERF_GLTF_SWEEP_H

#include "base/host.h"

#include <kerf/scene.h>

/* All zeros is a closed one. */
typedef struct sweep {
    kerf_scene *scene;
    uint32_t counts[KERF_KIND_COUNT]; /* Before the edit. */
    bool *spared[KERF_KIND_COUNT];
} sweep;

/* Call before the edit, and sweep_close() whatever happens. */
kerf_status sweep_open(sweep *self, kerf_scene *scene, kerf_error *error);

/* Removes, renumbers and calls kerf_scene_finish(); but if no node came or went and `relinked` is
 * false, it changes nothing, so that the scene keeps its bytes. */
kerf_status sweep_finish(sweep *self, bool relinked, kerf_error *error);

void sweep_close(sweep *self);

#endif
