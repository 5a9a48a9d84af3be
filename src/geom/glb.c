#include "geom/glb.h"

enum { GLB_VERSION = 2, HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

static uint64_t padded(uint64_t size)
{
    return (size + 3) & ~(uint64_t)3;
}

kerf_status glb_frame(buffer *out, byte_span json, uint64_t binary_size, uint8_t **binary,
                      kerf_error *error)
{
    uint64_t json_chunk = padded(json.size), binary_chunk = padded(binary_size);
    uint64_t total = HEADER_SIZE + CHUNK_HEADER_SIZE + json_chunk +
                     (binary_size ? CHUNK_HEADER_SIZE + binary_chunk : 0);
    if (total > UINT32_MAX)
        return FAIL(error, KERF_ERROR_LIMIT, "a .glb holds at most 4 GB, and this needs %.1f GB",
                    (double)total / 1e9);
    buffer_text(out, "glTF");
    buffer_u32le(out, GLB_VERSION);
    buffer_u32le(out, (uint32_t)total);
    buffer_u32le(out, (uint32_t)json_chunk);
    buffer_text(out, "JSON");
    buffer_put(out, json.data, json.size);
    buffer_fill(out, ' ', json_chunk - json.size);
    *binary = NULL;
    if (binary_size) {
        buffer_u32le(out, (uint32_t)binary_chunk);
        buffer_put(out, "BIN", 4);
        *binary = buffer_extend(out, binary_chunk);
        if (*binary)
            memset(*binary + binary_size, 0, binary_chunk - binary_size);
    }
    return out->failed ? FAIL_NO_MEMORY(error) : KERF_OK;
}
