/* Laying out a WAD again with its maps' new lumps. Nothing is copied: the new file is a list of
 * spans of the old file and of the jobs' buffers. */
#ifndef KERF_DOOM_WAD_WRITE_H
#define KERF_DOOM_WAD_WRITE_H

#include "doom/map_job.h"

typedef struct file_piece {
    size_t offset;
    byte_span bytes;
} file_piece;

/* Must stay in place: its first piece is its own header. */
typedef struct wad_layout {
    const kerf_host *host;
    ARRAY(file_piece) pieces; /* In order, with no gap, and none empty. */
    size_t size;
    uint8_t header[WAD_HEADER_SIZE];
    buffer directory;
    file_piece *placed; /* The lumps so far, by the hash of where their bytes came from. */
    size_t slot_count;
} wad_layout;

/* `jobs` are those of this WAD's maps that were built, in order. Free the layout even on failure.
 */
kerf_status wad_lay_out(const wad *old, const map_job *jobs, size_t job_count, wad_layout *self,
                        kerf_error *error);
void wad_layout_free(wad_layout *self);

void wad_layout_copy(const wad_layout *self, uint8_t *destination);

#endif
