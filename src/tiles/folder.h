/* The output folder: whose it is, whether there is room, and the files in it. */
#ifndef KERF_TILES_FOLDER_H
#define KERF_TILES_FOLDER_H

#include "base/buffer.h"
#include "tiles/job.h"

#include <limits.h>

#define JOB_FILE "kerf-job.json"

typedef struct folder_path {
    char text[PATH_MAX];
} folder_path;

/* The longest folder name that leaves room for any tile's. */
enum { MAX_FOLDER_LENGTH = PATH_MAX - 64 };

folder_path path_in_folder(const char *folder, const char *name);
folder_path path_of_tile(const char *folder, tile_id tile, const char *extension);

static inline const char *tile_extension(const tile_job *job)
{
    return job_is_3d_tiles(job) ? "glb" : "terrain";
}

/* What JOB_FILE says: all that the tiles depend on, and nothing that differs between machines. */
kerf_status job_describe(const tile_job *job, buffer *out, kerf_error *error);

/* Makes the folder and marks it as this job's, unless it holds another's tiles. */
kerf_status folder_claim(const tile_job *job, kerf_error *error);

/* Fails if the disk cannot hold those of `count` tiles from `first` that are not there yet. */
kerf_status folder_check_room(const tile_job *job, tile_id first, uint64_t count,
                              kerf_error *error);

/* An empty file does not count: a power cut can leave one. */
bool folder_has(const folder_path *path);

/* Makes the folders that it needs. */
kerf_status folder_save(const kerf_host *host, folder_path *path, const buffer *content,
                        kerf_error *error);

#endif
