/* Saving a mesh in the format that its path names. */
#ifndef KERF_CLI_TERRAIN_MESH_OUTPUT_H
#define KERF_CLI_TERRAIN_MESH_OUTPUT_H

#include <kerf/mesh.h>

kerf_status mesh_save(const kerf_host *host, const kerf_mesh *mesh, const char *path,
                      kerf_error *error);

#endif
