/* Laying out a WAD again with its maps' new lumps. */
#ifndef KERF_DOOM_WAD_WRITE_H
#define KERF_DOOM_WAD_WRITE_H

#include "doom/files/pieces.h"
#include "doom/map_job.h"

/* Must stay in place: its first piece is its own header. */
typedef struct wad_layout {
    pieced_file file; /* Of the old file and of the jobs' buffers. */
    uint8_t header[WAD_HEADER_SIZE];
    buffer directory;
    file_piece *placed; /* The lumps so far, by the hash of where their bytes came from. */
    size_t slot_count;
} wad_layout;

/* `jobs` are those of this WAD's maps that were built, in order. Free it even if this fails. */
kerf_status wad_lay_out(const wad *old, const map_job *jobs, size_t job_count, wad_layout *self,
                        kerf_error *error);
void wad_layout_free(wad_layout *self);

#endif
