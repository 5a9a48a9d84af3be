#include "gltf/uri.h"

#include "base/text.h"

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool base64_decode(buffer *out, const char *text)
{
    uint8_t values[256] = {['-'] = 63, ['_'] = 64}; /* From 1. */
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)DIGITS[i]] = i + 1;
    uint8_t *at = buffer_extend(out, strlen(text) / 4 * 3 + 3);
    if (!at)
        return true;
    for (uint32_t bits = 0, bit_count = 0; *text; text++) {
        uint32_t value = values[(uint8_t)*text];
        if (!value && !strchr("= \t\r\n", *text))
            return false;
        if (!value)
            continue;
        bits = bits << 6 | (value - 1);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            *at++ = (uint8_t)(bits >> bit_count);
        }
    }
    out->size = (size_t)(at - out->data);
    return true;
}

static int hex_digit(char letter)
{
    char c = ascii_lower(letter);
    return c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -256;
}

void percent_decode(buffer *out, const char *text)
{
    for (; *text; text++) {
        int value = text[0] == '%' && text[1] ? hex_digit(text[1]) * 16 + hex_digit(text[2]) : 0;
        buffer_u8(out, value > 0 ? (uint32_t)value : (uint8_t)*text);
        text += value > 0 ? 2 : 0;
    }
    buffer_u8(out, 0);
}
