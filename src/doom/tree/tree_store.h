/* Which node formats a map gets, what each can hold, and which lumps it fills. */
#ifndef KERF_DOOM_TREE_STORE_H
#define KERF_DOOM_TREE_STORE_H

#include "doom/map_job.h"

typedef struct tree_formats {
    kerf_node_format ordinary;
    kerf_gl_format gl; /* KERF_GL_DEFAULT is none here. */
} tree_formats;

/* As far as the map alone decides them; the size of its tree may force a step up later. */
kerf_status tree_choose_formats(map_job *job, const level *map, tree_formats *chosen);

/* Sets the job's lumps and figures. The tree must be closed if GL nodes are chosen. */
kerf_status tree_store(map_job *job, const level *map, const kerf_bsp *tree, tree_formats chosen);

#endif
