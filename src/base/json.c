#include "base/json.h"

#include "base/text.h"

#include <inttypes.h>

void json_key(buffer *out, const char *key)
{
    static const char value_ends[] = "\"}]0123456789el";
    if (out->size && memchr(value_ends, out->data[out->size - 1], sizeof value_ends - 1))
        buffer_u8(out, ',');
    if (key) {
        buffer_u8(out, '"');
        buffer_text(out, key);
        buffer_text(out, "\":");
    }
}

void json_open_object(buffer *out, const char *key)
{
    json_key(out, key);
    buffer_u8(out, '{');
}

void json_close_object(buffer *out)
{
    buffer_u8(out, '}');
}

void json_open_array(buffer *out, const char *key)
{
    json_key(out, key);
    buffer_u8(out, '[');
}

void json_close_array(buffer *out)
{
    buffer_u8(out, ']');
}

void json_new_line(buffer *out)
{
    json_key(out, NULL);
    buffer_u8(out, '\n');
}

void json_close_document(buffer *out)
{
    buffer_text(out, "}\n");
}

void json_text(buffer *out, const char *key, const char *text)
{
    json_key(out, key);
    text_put_json(out, text);
}

void json_number(buffer *out, const char *key, double value)
{
    json_key(out, key);
    text_put_json_number(out, value);
}

void json_numbers(buffer *out, const char *key, const double *values, size_t count)
{
    json_open_array(out, key);
    for (size_t i = 0; i < count; i++)
        json_number(out, NULL, values[i]);
    json_close_array(out);
}

void json_unsigned(buffer *out, const char *key, uint64_t value)
{
    json_key(out, key);
    buffer_printf(out, "%" PRIu64, value);
}

void json_bool(buffer *out, const char *key, bool value)
{
    json_key(out, key);
    buffer_text(out, value ? "true" : "false");
}
