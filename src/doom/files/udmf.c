#include "doom/files/udmf.h"

#include "doom/limits.h"

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

/* What keys and unquoted values are made of. */
/* clang-format off */
static const bool IN_WORD[256] = {
    ['$'] = 1, ['+'] = 1, ['-'] = 1, ['.'] = 1, ['_'] = 1,
    ['0'] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
    ['A'] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
    ['a'] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
};
/* clang-format on */

void udmf_place_error(const udmf_reader *reader, const uint8_t *place, kerf_error *error)
{
    /* Counting lines for each bad value that a caller passes over would take quadratic time. */
    if (!error)
        return;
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
    while (at + length < end && IN_WORD[*at] && IN_WORD[at[length]] && length < UDMF_QUOTED_AT_MOST)
        length++;
    if (at == end)
        error_set(error, KERF_ERROR_BAD_INPUT, "expected %s, but the text ends", what);
    else if (end - at >= 2 && at[0] == '/' && at[1] == '*')
        error_set(error, KERF_ERROR_BAD_INPUT, "this comment is never closed");
    else if (*at == '"')
        error_set(error, KERF_ERROR_BAD_INPUT, "expected %s, but found a quotation mark", what);
    else if (*at >= 0x7F)
        error_set(error, KERF_ERROR_BAD_INPUT,
                  "expected %s, but found the byte 0x%02X; save the map as ASCII or UTF-8", what,
                  *at);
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
        if (at == end)
            return UDMF_FAIL(reader, quote, error, KERF_ERROR_BAD_INPUT,
                             "this string is never closed");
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

/* The capacity stops at the limit, so that a field costs no test of its own for that. */
static kerf_status grow_fields(udmf_reader *reader, kerf_error *error)
{
    if (reader->fields.count == MAX_UDMF_FIELDS)
        return UDMF_FAIL(reader, reader->start, error, KERF_ERROR_LIMIT,
                         "this block has more than the limit of %d fields", MAX_UDMF_FIELDS);
    if (!ARRAY_RESERVE(reader->host, &reader->fields, 1))
        return FAIL_NO_MEMORY(error);
    reader->fields.capacity = MIN(reader->fields.capacity, MAX_UDMF_FIELDS);
    return KERF_OK;
}

static inline kerf_status add_field(udmf_reader *reader, udmf_field field, kerf_error *error)
{
    if (reader->fields.count == reader->fields.capacity)
        TRY(grow_fields(reader, error));
    reader->fields.items[reader->fields.count++] = field;
    return KERF_OK;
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
                if (depth <= 1)
                    TRY(add_field(reader, field, error));
            } else if (at < end && *at == '{') {
                if (depth == 0)
                    reader->name = field.key;
                if (++depth > MAX_UDMF_NESTING)
                    return UDMF_FAIL(reader, at, error, KERF_ERROR_LIMIT,
                                     "blocks nest deeper than the limit of %d", MAX_UDMF_NESTING);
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
