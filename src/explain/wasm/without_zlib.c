/* Emscripten has no zlib at hand, and the page's builder needs none: it gets a bare WAD, and writes
 * plain nodes. */
#include "doom/files/deflate.h"

void deflate_into(buffer *out, byte_span plain, deflate_wrapper wrapper)
{
    (void)plain, (void)wrapper;
    out->failed = true;
}

kerf_status inflate_into(buffer *out, byte_span packed, deflate_wrapper wrapper, size_t most,
                         kerf_error *error)
{
    (void)out, (void)packed, (void)wrapper, (void)most;
    return FAIL(error, KERF_ERROR_BAD_INPUT, "the page's builder reads no compressed data");
}

uint32_t checksum_of(byte_span bytes)
{
    (void)bytes;
    return 0;
}
