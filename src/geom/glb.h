/* The container of binary glTF: a JSON chunk, then a binary one (glTF 2.0, section 4). */
#ifndef KERF_GEOM_GLB_H
#define KERF_GEOM_GLB_H

#include "base/buffer.h"

/* Appends a whole file to `out`, and returns the place of its `binary_size` bytes of binary data
 * through `binary`, for the caller to fill before `out` next grows. No chunk is made for none. */
kerf_status glb_frame(buffer *out, byte_span json, uint64_t binary_size, uint8_t **binary,
                      kerf_error *error);

#endif
