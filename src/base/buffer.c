#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

uint8_t *buffer_extend(buffer *out, size_t size)
{
    if (!out->failed && (!out->data || size > out->capacity - out->size))
        out->failed = size > SIZE_MAX - out->size ||
                      !array_grow(out->host, &out->data, &out->capacity, out->size + size, 1);
    if (out->failed)
        return NULL;
    out->size += size;
    return out->data + out->size - size;
}

void buffer_put(buffer *out, const void *data, size_t size)
{
    uint8_t *at = buffer_extend(out, size);
    if (at && size)
        memcpy(at, data, size);
}

void buffer_fill(buffer *out, uint8_t byte, size_t count)
{
    uint8_t *at = buffer_extend(out, count);
    if (at)
        memset(at, byte, count);
}

void buffer_u8(buffer *out, uint32_t value)
{
    uint8_t *at = buffer_extend(out, 1);
    if (at)
        *at = (uint8_t)value;
}

void buffer_u16le(buffer *out, uint32_t value)
{
    uint8_t *at = buffer_extend(out, 2);
    if (at)
        store_u16le(at, value);
}

void buffer_u32le(buffer *out, uint32_t value)
{
    uint8_t *at = buffer_extend(out, 4);
    if (at)
        store_u32le(at, value);
}

void buffer_u64le(buffer *out, uint64_t value)
{
    uint8_t *at = buffer_extend(out, 8);
    if (at)
        store_u64le(at, value);
}

void buffer_f32le(buffer *out, float value)
{
    buffer_u32le(out, float_to_bits(value));
}

void buffer_f64le(buffer *out, double value)
{
    buffer_u64le(out, double_to_bits(value));
}

void buffer_text(buffer *out, const char *text)
{
    buffer_put(out, text, strlen(text));
}

void buffer_printf(buffer *out, const char *format, ...)
{
    char piece[256];
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    if (length < sizeof piece) {
        buffer_put(out, piece, length);
        return;
    }
    char *at = (char *)buffer_extend(out, length + 1);
    if (!at)
        return;
    va_start(arguments, format);
    vsnprintf(at, length + 1, format, arguments);
    va_end(arguments);
    out->size--;
}

kerf_status buffer_finish(buffer *out, kerf_bytes *result, kerf_error *error)
{
    *result = (kerf_bytes){0};
    if (out->failed) {
        buffer_free(out);
        return FAIL_NO_MEMORY(error);
    }
    *result = (kerf_bytes){out->data, out->size};
    *out = (buffer){.host = out->host};
    return KERF_OK;
}

void buffer_free(buffer *out)
{
    memory_free(out->host, out->data);
    *out = (buffer){.host = out->host};
}
