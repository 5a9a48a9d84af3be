/* A file as a list of spans of other memory, so that the bytes that a build leaves as they are need
 * never be copied. */
#ifndef KERF_DOOM_PIECES_H
#define KERF_DOOM_PIECES_H

#include "base/bytes.h"
#include "base/host.h"

typedef struct file_piece {
    size_t offset;
    byte_span bytes;
} file_piece;

/* Start one as {.host = host}. */
typedef struct pieced_file {
    const kerf_host *host;
    ARRAY(file_piece) pieces; /* In order, with no gap, and none empty. */
    size_t size;
    bool failed; /* It ran out of memory. */
} pieced_file;

/* The bytes must stay in place. */
void pieces_add(pieced_file *self, byte_span bytes);
/* Accepts a zeroed one. */
void pieces_free(pieced_file *self);

/* From `offset` to the end of its piece; empty from the file's size on. */
byte_span pieces_at(const pieced_file *self, size_t offset);
void pieces_copy(const pieced_file *self, uint8_t *destination);

#endif
