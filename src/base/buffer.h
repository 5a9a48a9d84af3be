/* A growing run of bytes or text. Running out of memory is remembered and later writes do nothing,
 * so a writer checks once, at the end. Start one as (buffer){.host = host}. */
#ifndef KERF_BASE_BUFFER_H
#define KERF_BASE_BUFFER_H

#include "base/bytes.h"
#include "base/host.h"

typedef struct buffer {
    const kerf_host *host;
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} buffer;

/* Appends `size` bytes for the caller to fill; NULL once the buffer has failed. */
uint8_t *buffer_extend(buffer *out, size_t size);

void buffer_put(buffer *out, const void *data, size_t size);
void buffer_fill(buffer *out, uint8_t byte, size_t count);
void buffer_u8(buffer *out, uint32_t value);
void buffer_u16le(buffer *out, uint32_t value);
void buffer_u32le(buffer *out, uint32_t value);
void buffer_u64le(buffer *out, uint64_t value);
void buffer_f32le(buffer *out, float value);
void buffer_f64le(buffer *out, double value);
void buffer_text(buffer *out, const char *text);
void buffer_printf(buffer *out, const char *format, ...) PRINTF_LIKE(2);

/* Hands the bytes over, or frees them and fails. Either way the buffer is then empty. */
kerf_status buffer_finish(buffer *out, kerf_bytes *result, kerf_error *error);
void buffer_free(buffer *out);

static inline byte_span buffer_span(const buffer *out)
{
    return (byte_span){out->data, out->size};
}

#endif
