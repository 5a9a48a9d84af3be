#include "doom/udmf.h"

#include "doom/limits.h"

#include <math.h>

enum { QUOTED_AT_MOST = 40 };

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

/* What keys and unquoted values are made of. */
static const bool IN_WORD[256] = {
    ['$'] = 1, ['+'] = 1, ['-'] = 1, ['.'] = 1, ['_'] = 1, ['0'] = 1, 1, 1, 1, 1, 1, 1,
    1,         1,         1,         ['A'] = 1, 1,         1,         1, 1, 1, 1, 1, 1,
    1,         1,         1,         1,         1,         1,         1, 1, 1, 1, 1, 1,
    1,         1,         1,         1,         1,         ['a'] = 1, 1, 1, 1, 1, 1, 1,
    1,         1,         1,         1,         1,         1,         1, 1, 1, 1, 1, 1,
    1,         1,         1,         1,         1,         1,         1,
};

void udmf_place_error(const udmf_reader *reader, const uint8_t *place, kerf_error *error)
{
    size_t line = 1, column = 1;
    const uint8_t *at = reader->text.data, *end = at + reader->text.size;
    if (span_starts_with(reader->text, BYTE_ORDER_MARK, 3))
        at += 3;
    for (; at < place; at++) {
        if (*at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'))) {
            line++;
            column = 1;
        } else {
            column += (*at & 0xC0) != 0x80;
        }
    }
    error_prefix(error, "TEXTMAP line %zu, column %zu", line, column);
}

static kerf_status expected(const udmf_reader *reader, const uint8_t *at, const char *what,
                            kerf_error *error)
{
    const uint8_t *end = reader->text.data + reader->text.size;
    int length = 1;
    while (at + length < end && IN_WORD[*at] && IN_WORD[at[length]] && length < QUOTED_AT_MOST)
        length++;
    if (at == end)
        error_set(error, KERF_ERROR_BAD_INPUT, "expected %s, but the text ends", what);
    else if (end - at >= 2 && at[0] == '/' && at[1] == '*')
        error_set(error, KERF_ERROR_BAD_INPUT, "this comment is never closed");
    else if (*at == '"')
        error_set(error, KERF_ERROR_BAD_INPUT, "expected %s, but found a quotation mark", what);
    else if (*at >= 0x7F)
        error_set(error, KERF_ERROR_BAD_INPUT,
                  "expected %s, but found the byte 0x%02X. UDMF is plain ASCII or UTF-8 text.",
                  what, *at);
    else
        error_set(error, KERF_ERROR_BAD_INPUT, "expected %s, but found '%.*s'", what, length, at);
    udmf_place_error(reader, at, error);
    return KERF_ERROR_BAD_INPUT;
}

/* Returns `at` itself if no whole comment starts there. */
static const uint8_t *skip_comment(const uint8_t *at, const uint8_t *end)
{
    if (end - at >= 2 && at[1] == '/') {
        while (at < end && *at != '\n' && *at != '\r')
            at++;
    } else if (end - at >= 2 && at[1] == '*') {
        for (const uint8_t *star = at + 2; star + 1 < end; star++) {
            if (star[0] == '*' && star[1] == '/')
                return star + 2;
        }
    }
    return at;
}

static inline const uint8_t *skip_blank(const uint8_t *at, const uint8_t *end)
{
    /* Most often there is one space or line end, and then a word. */
    if (end - at >= 2 && at[0] <= ' ' && at[1] > '/')
        return at + 1;
    for (;;) {
        while (at < end && *at <= ' ')
            at++;
        const uint8_t *past = at < end && *at == '/' ? skip_comment(at, end) : at;
        if (past == at)
            return at;
        at = past;
    }
}

static inline byte_span word_at(const uint8_t *start, const uint8_t *end)
{
    const uint8_t *at = start;
    /* Away from the text's end, one test of it serves four bytes. */
    for (; end - at >= 4; at += 4) {
        for (size_t i = 0; i < 4; i++) {
            if (!IN_WORD[at[i]])
                return (byte_span){start, (size_t)(at - start) + i};
        }
    }
    while (at < end && IN_WORD[*at])
        at++;
    return (byte_span){start, (size_t)(at - start)};
}

/* Reads from just after the '=' to just after the ';'. */
static inline kerf_status read_value(const udmf_reader *reader, const uint8_t **cursor,
                                     const uint8_t *end, byte_span *value, kerf_error *error)
{
    const uint8_t *at = skip_blank(*cursor, end);
    if (at < end && *at == '"') {
        const uint8_t *quote = at++;
        while (at < end && *at != '"')
            at += *at == '\\' && at + 1 < end ? 2 : 1;
        if (at == end) {
            error_set(error, KERF_ERROR_BAD_INPUT, "this string is never closed");
            udmf_place_error(reader, quote, error);
            return KERF_ERROR_BAD_INPUT;
        }
        *value = (byte_span){quote + 1, (size_t)(at++ - quote - 1)};
    } else {
        *value = word_at(at, end);
        if (!value->size)
            return expected(reader, at, "a value", error);
        at += value->size;
    }
    if (at == end || *at != ';') {
        const uint8_t *next = skip_blank(at, end);
        if (next == end || *next != ';')
            return expected(reader, next, "';'", error);
        at = next;
    }
    *cursor = at + 1;
    return KERF_OK;
}

static kerf_status too_deep(const udmf_reader *reader, const uint8_t *at, kerf_error *error)
{
    error_set(error, KERF_ERROR_LIMIT, "blocks nest deeper than the limit of %d", MAX_UDMF_NESTING);
    udmf_place_error(reader, at, error);
    return KERF_ERROR_LIMIT;
}

kerf_status udmf_next(udmf_reader *reader, kerf_error *error)
{
    if (reader->at == 0 && span_starts_with(reader->text, BYTE_ORDER_MARK, 3))
        reader->at = 3;
    const uint8_t *end = reader->text.data + reader->text.size;
    const uint8_t *at = reader->start = skip_blank(reader->text.data + reader->at, end);
    reader->fields.count = 0;
    reader->name = (byte_span){0};
    reader->ended = at == end;
    for (int depth = 0; !reader->ended;) {
        udmf_field field = {.key = word_at(at, end)};
        if (field.key.size) {
            at = skip_blank(at + field.key.size, end);
            if (at < end && *at == '=') {
                at++;
                TRY(read_value(reader, &at, end, &field.value, error));
                if (depth <= 1 && !ARRAY_PUSH(reader->host, &reader->fields, field))
                    return FAIL_NO_MEMORY(error);
            } else if (at < end && *at == '{') {
                if (depth == 0)
                    reader->name = field.key;
                if (++depth > MAX_UDMF_NESTING)
                    return too_deep(reader, at, error);
                at++;
            } else {
                return expected(reader, at, depth ? "'='" : "'=' or '{'", error);
            }
        } else if (at < end && (*at == ';' || (*at == '}' && depth > 0))) {
            depth -= *at++ == '}';
        } else {
            return expected(reader, at, depth ? "a field's name or '}'" : "a name", error);
        }
        if (depth == 0)
            break;
        at = skip_blank(at, end);
    }
    reader->at = (size_t)(at - reader->text.data);
    return KERF_OK;
}

void udmf_close(udmf_reader *reader)
{
    ARRAY_FREE(reader->host, &reader->fields);
}

static unsigned digit_value(uint8_t c)
{
    return c >= '0' && c <= '9' ? c - '0' : (c | 0x20) >= 'a' ? (c | 0x20) - 'a' + 10 : 99;
}

/* Adds digits to `value`, and returns how many there were. */
static int read_digits(const uint8_t **at, const uint8_t *end, unsigned base, double *value)
{
    const uint8_t *start = *at;
    for (; *at < end && digit_value(**at) < base; ++*at)
        *value = *value * base + digit_value(**at);
    return (int)MIN(*at - start, 1000);
}

static double read_sign(const uint8_t **at, const uint8_t *end)
{
    return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-' ? -1 : 1;
}

/* Not strtod(), which follows the locale, wants a terminator and is slow. This is exact up to 15
 * digits, and past them far finer than the 1/65536 to which coordinates are rounded. */
static bool parse_decimal(const uint8_t *at, const uint8_t *end, double *number)
{
    enum { MOST_DECIMALS = 40 };
    int digits = read_digits(&at, end, 10, number);
    double exponent = 0;
    if (at < end && *at == '.') {
        at++;
        int decimals = read_digits(&at, at + MIN(end - at, MOST_DECIMALS), 10, number);
        read_digits(&at, end, 10, &(double){0});
        digits += decimals;
        exponent = -decimals;
    }
    if (at < end && (*at | 0x20) == 'e') {
        at++;
        double sign = read_sign(&at, end), written = 0;
        if (!read_digits(&at, end, 10, &written))
            return false;
        exponent += sign * written;
    }
    double scale = 1;
    for (int i = 0; i < MIN(fabs(exponent), 308); i++)
        scale *= 10;
    *number = exponent < 0 ? *number / scale : *number * scale;
    return digits > 0 && at == end;
}

static bool parse_number(byte_span text, bool octal, double *number)
{
    const uint8_t *at = text.data, *end = at + text.size;
    double sign = read_sign(&at, end), value = 0;
    bool valid = false;
    if (end - at >= 2 && at[0] == '0' && ((at[1] | 0x20) == 'x' || octal)) {
        bool hexadecimal = (at[1] | 0x20) == 'x';
        const uint8_t *digits = at + 1 + hexadecimal;
        valid = read_digits(&digits, end, hexadecimal ? 16 : 8, &value) && digits == end;
    }
    if (!valid) {
        value = 0;
        valid = parse_decimal(at, end, &value);
    }
    *number = sign * value;
    return valid;
}

/* Nearly every integer is a few decimal digits, which need none of the above. */
static bool parse_plain_integer(byte_span text, int32_t *integer)
{
    if (text.size == 0 || text.size > 9 || text.data[0] == '0')
        return false;
    uint32_t value = 0;
    bool digits = true;
    for (size_t i = 0; i < text.size; i++) {
        digits &= text.data[i] - (unsigned)'0' < 10;
        value = value * 10 + text.data[i] - '0';
    }
    *integer = digits ? (int32_t)value : *integer;
    return digits;
}

static kerf_status bad_value(const udmf_reader *reader, const udmf_field *field, const char *wanted,
                             kerf_error *error)
{
    error_set(error, KERF_ERROR_BAD_INPUT, "%.*s must be %s, not '%.*s'", (int)field->key.size,
              field->key.data, wanted, (int)MIN(field->value.size, QUOTED_AT_MOST),
              field->value.data);
    udmf_place_error(reader, field->value.data, error);
    return KERF_ERROR_BAD_INPUT;
}

kerf_status udmf_number(const udmf_reader *reader, const udmf_field *field, double *number,
                        kerf_error *error)
{
    return parse_number(field->value, false, number) ? KERF_OK
                                                     : bad_value(reader, field, "a number", error);
}

kerf_status udmf_integer(const udmf_reader *reader, const udmf_field *field, int32_t *integer,
                         kerf_error *error)
{
    if (parse_plain_integer(field->value, integer))
        return KERF_OK;
    double number;
    if (!parse_number(field->value, true, &number) || number < INT32_MIN || number > UINT32_MAX ||
        number != (double)(int64_t)number)
        return bad_value(reader, field, "a whole number of at most 32 bits", error);
    *integer = (int32_t)(uint32_t)(int64_t)number; /* Some tools write -1 as unsigned. */
    return KERF_OK;
}
