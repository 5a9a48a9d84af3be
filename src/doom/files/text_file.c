#include "doom/files/text_file.h"

#include "base/text.h"
#include "doom/limits.h"

enum { DOS_END_OF_FILE = 0x1A, NO_BREAK_SPACE = 0xA0, BYTE_ORDER_MARK = 0xFEFF };

typedef enum encoding { EIGHT_BIT, UTF16_LITTLE, UTF16_BIG } encoding;

/* Without a mark, UTF-16 shows by the zero half of its first letter. */
static encoding encoding_of(byte_span bytes)
{
    if (bytes.size < 2)
        return EIGHT_BIT;
    if (load_u16le(bytes.data) == BYTE_ORDER_MARK || bytes.data[1] == 0)
        return UTF16_LITTLE;
    return load_u16be(bytes.data) == BYTE_ORDER_MARK || bytes.data[0] == 0 ? UTF16_BIG : EIGHT_BIT;
}

static bool is_blank(uint32_t code)
{
    return code == 0 || code == '\t' || code == '\v' || code == '\f' || code == DOS_END_OF_FILE;
}

static uint32_t take_wide(byte_span bytes, encoding kind, size_t *at)
{
    const uint8_t *unit = bytes.data + *at;
    *at += 2;
    uint32_t code = kind == UTF16_BIG ? load_u16be(unit) : load_u16le(unit);
    bool is_surrogate = code >= 0xD800 && code < 0xE000;
    return code == NO_BREAK_SPACE ? ' ' : is_surrogate ? '?' : code;
}

/* Other bytes past ASCII stay as they are, since names in a WAD or a zip have no set encoding. */
static uint32_t take_narrow(byte_span bytes, size_t *at)
{
    byte_span rest = {bytes.data + *at, bytes.size - *at};
    if (span_starts_with(rest, "\xEF\xBB\xBF", 3)) {
        *at += 3;
        return BYTE_ORDER_MARK;
    }
    if (span_starts_with(rest, "\xC2\xA0", 2)) {
        *at += 2;
        return ' ';
    }
    bool ends_a_letter = *at > 0 && rest.data[-1] >= 0x80 && rest.data[-1] != NO_BREAK_SPACE;
    ++*at;
    return rest.data[0] == NO_BREAK_SPACE && !ends_a_letter ? ' ' : rest.data[0];
}

kerf_status text_file_read(byte_span bytes, const char *name, buffer *out, kerf_error *error)
{
    if (bytes.size > MAX_TEXT_FILE_BYTES)
        return FAIL(error, KERF_ERROR_LIMIT, "%.200s: larger than the limit of %d bytes", name,
                    MAX_TEXT_FILE_BYTES);
    encoding kind = encoding_of(bytes);
    size_t end = kind == EIGHT_BIT ? bytes.size : bytes.size - bytes.size % 2;
    uint32_t last = 0;
    for (size_t at = 0; at < end;) {
        uint32_t code = kind == EIGHT_BIT ? take_narrow(bytes, &at) : take_wide(bytes, kind, &at);
        bool ends_line_again = code == '\n' && last == '\r';
        last = code;
        if (code == BYTE_ORDER_MARK || ends_line_again)
            continue;
        code = code == '\r' ? '\n' : is_blank(code) ? ' ' : code;
        if (kind == EIGHT_BIT)
            buffer_u8(out, code);
        else
            text_put_code_point(out, code);
    }
    buffer_u8(out, 0);
    return out->failed ? FAIL_NO_MEMORY(error) : KERF_OK;
}
