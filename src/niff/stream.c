#include "niff/stream.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void stream_fail(stream *s, uint64_t at, const char *field, const char *format, ...)
{
    if (!stream_ok(s))
        return;
    char cause[300], node[48] = "", inner[48] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const stream_place *place = &s->place;
    if (place->node)
        snprintf(node, sizeof node, ", %s %u", place->node, place->node_index);
    if (place->inner)
        snprintf(inner, sizeof inner, ", %s %u", place->inner, place->inner_index);
    s->status = FAIL(s->error, KERF_ERROR_BAD_INPUT, "%s %s%s%s, field %s at byte %" PRIu64 ": %s",
                     place->list ? place->list : "file", place->list ? "list" : "header", node,
                     inner, field, at, cause);
}

static void *checked(stream *s, void *block)
{
    if (!block)
        s->status = FAIL_NO_MEMORY(s->error);
    return block;
}

void *stream_allocate(stream *s, size_t count, size_t item_size)
{
    return stream_ok(s) ? checked(s, kerf_scene_allocate(s->scene, count, item_size)) : NULL;
}

bool stream_has_room(stream *s, uint64_t count, uint64_t item_size, uint64_t at, const char *field)
{
    uint64_t size = count * item_size, left = s->end - s->at;
    if (!s->reading || !stream_ok(s))
        return stream_ok(s);
    if (size > left)
        stream_fail(s, at, field,
                    "needs %" PRIu64 " bytes, but the sizes given for what holds it leave %" PRIu64,
                    size, left);
    else if (size > s->in.size - s->at && s->promised_size > s->in.size)
        stream_fail(s, at, field, "the file is cut off at byte %zu, of %" PRIu64, s->in.size,
                    s->promised_size);
    else if (size > s->in.size - s->at)
        stream_fail(s, at, field, "runs past byte %zu, where the file ends or is cut off",
                    s->in.size);
    return stream_ok(s);
}

bool stream_take(stream *s, uint64_t size, const char *field, uint64_t *start)
{
    if (!stream_has_room(s, size, 1, s->at, field))
        return false;
    *start = s->at;
    s->at += size;
    return true;
}

static inline void transfer_run(stream *s, uint8_t *first, size_t stride, size_t count,
                                const char *field)
{
    uint64_t start;
    if (!stream_take(s, (uint64_t)count * 4, field, &start))
        return;
    uint32_t word;
    if (s->reading) {
        const uint8_t *from = s->in.data + start;
        for (size_t i = 0; i < count; i++) {
            word = load_u32be(from + i * 4);
            memcpy(first + i * stride, &word, 4);
        }
    } else if (s->out) {
        uint8_t *to = s->out + start;
        for (size_t i = 0; i < count; i++) {
            memcpy(&word, first + i * stride, 4);
            store_u32be(to + i * 4, word);
        }
    } else {
        uintptr_t distance = (uintptr_t)s->sought - (uintptr_t)first;
        if (s->sought && distance % stride == 0 && distance / stride < count)
            s->found_at = start + distance / stride * 4;
    }
}

void transfer_words(stream *s, void *words, size_t count, const char *field)
{
    transfer_run(s, words, 4, count, field);
}

void transfer_strided(stream *s, void *items, size_t offset, size_t stride, uint32_t count,
                      const char *field)
{
    if (count)
        transfer_run(s, (uint8_t *)items + offset, stride, count, field);
}

void transfer_constant(stream *s, uint32_t value, const char *field)
{
    uint32_t found = value;
    transfer_word(s, &found, field);
    if (found != value)
        stream_fail(s, s->at - 4, field,
                    strstr(field, "tag") ? "is 0x%08X, but must be 0x%08X"
                                         : "is %u, but must be %u",
                    found, value);
}

/* Swaps each code with its position, so that it undoes itself. */
static uint32_t swap_code(uint32_t word, const uint32_t *codes, uint32_t code_count)
{
    if (word < code_count)
        return codes[word];
    for (uint32_t i = 0; i < code_count; i++)
        if (codes[i] == word)
            return i;
    return word;
}

void transfer_coded(stream *s, uint32_t *value, const uint32_t *codes, uint32_t code_count,
                    const char *field)
{
    uint32_t word = swap_code(*value, codes, code_count);
    if (value == s->sought)
        s->found_at = s->at;
    transfer_word(s, &word, field);
    if (s->reading)
        *value = swap_code(word, codes, code_count);
}

void transfer_count(stream *s, uint32_t *count, void *items, size_t item_size, size_t file_size,
                    const char *field)
{
    transfer_word(s, count, field);
    if (!s->reading || !*count)
        return;
    bool fits = stream_has_room(s, *count, file_size, s->at - 4, field);
    void *block = fits ? stream_allocate(s, *count, item_size) : NULL;
    memcpy(items, &block, sizeof block);
    if (!block)
        *count = 0;
}

void transfer_external(stream *s, kerf_external *link)
{
    transfer_word(s, &link->file, "external_file_name_index");
    transfer_word(s, &link->name, "external_name_index");
}

void transfer_externals(stream *s, kerf_externals *links)
{
    TRANSFER_COLUMN(s, *links, kerf_external, file, "external_file_name_index");
    TRANSFER_COLUMN(s, *links, kerf_external, name, "external_name_index");
}

void transfer_rest(stream *s, kerf_bytes *bytes, const char *field)
{
    uint64_t start, size = s->reading ? s->end - s->at : bytes->size;
    if (!size || !stream_take(s, size, field, &start))
        return;
    if (s->out)
        memcpy(s->out + start, bytes->data, size);
    if (s->sought && s->sought == bytes->data)
        s->found_at = start;
    uint8_t *copy = s->reading ? checked(s, scene_reserve(s->scene, size + 1, 1)) : NULL;
    if (copy) {
        *bytes = (kerf_bytes){memcpy(copy, s->in.data + start, size), size};
        copy[size] = 0;
    }
}

size_field size_reserve(stream *s, const char *field)
{
    size_field size = {s->at, 0, field};
    transfer_word(s, &size.value, field);
    return size;
}

size_field size_in_table(stream *s, uint64_t table, uint32_t index, const char *field)
{
    uint64_t at = table + index * 4ull;
    return (size_field){at, s->reading && stream_ok(s) ? load_u32be(s->in.data + at) : 0, field};
}

void size_settle(stream *s, size_field size, uint64_t actual)
{
    if (s->out)
        store_u32be(s->out + size.at, (uint32_t)actual);
    else if (s->reading && size.value != actual)
        stream_fail(s, size.at, size.name, "is %u, but what it covers takes %" PRIu64 " bytes",
                    size.value, actual);
}

record record_start(stream *s)
{
    return (record){.start = s->at, .outer_end = s->end, .outer_place = s->place};
}

record record_open(stream *s, const char *name, uint32_t tag, uint32_t index)
{
    record r = record_start(s);
    if (s->place.node) {
        s->place.inner = name;
        s->place.inner_index = index;
    } else {
        s->place.node = name;
        s->place.node_index = index;
    }
    transfer_constant(s, tag, "tag");
    transfer_constant(s, index, "this_index");
    return r;
}

void record_size(stream *s, record *r, const char *field)
{
    r->size = size_reserve(s, field);
    if (!s->reading || !stream_ok(s))
        return;
    r->end = r->start + r->size.value;
    if (r->end < s->at)
        stream_fail(s, r->size.at, field, "is %u, too small for its own header", r->size.value);
    else if (r->end > s->end)
        stream_fail(s, r->size.at, field,
                    "is %u, but the sizes given for what holds it leave %" PRIu64, r->size.value,
                    s->end - r->start);
    else
        s->end = r->end;
}

record record_begin(stream *s, const char *name, uint32_t tag, uint32_t index, uint32_t header_size)
{
    record r = record_open(s, name, tag, index);
    if (header_size)
        transfer_constant(s, header_size, "header_size");
    record_size(s, &r, "size");
    return r;
}

void record_block_sizes(stream *s, record *r)
{
    r->nintendo_size = size_reserve(s, "nintendo_extension_block_size");
    r->user_size = size_reserve(s, "user_extension_block_size");
    const size_field *sizes[] = {&r->nintendo_size, &r->user_size};
    for (int i = 0; s->reading && stream_ok(s) && i < 2; i++) {
        if (sizes[i]->value > s->end - s->at)
            stream_fail(s, sizes[i]->at, sizes[i]->name,
                        "is %u, but the size at byte %" PRIu64 " leaves %" PRIu64, sizes[i]->value,
                        r->size.at, s->end - s->at);
        else
            s->end -= sizes[i]->value;
    }
}

static void enter_blocks(stream *s, record *r)
{
    r->blocks_start = s->at;
    if (!s->reading || !stream_ok(s))
        return;
    if (s->at != s->end)
        size_settle(s, r->size, r->size.value - (s->end - s->at));
    s->end += r->nintendo_size.value;
}

bool record_2_0_fields(stream *s, record *r, kerf_extension *extension, uint32_t size)
{
    enter_blocks(s, r);
    if (s->reading)
        extension->lacks_2_0_fields = s->extended && r->nintendo_size.value < size;
    return stream_ok(s) && s->extended && !extension->lacks_2_0_fields;
}

void record_end(stream *s, record *r, kerf_extension *extension)
{
    if (extension) {
        if (!r->blocks_start)
            enter_blocks(s, r);
        transfer_rest(s, &extension->nintendo, "Nintendo extension block");
        size_settle(s, r->nintendo_size, s->at - r->blocks_start);
        s->end = r->end;
        transfer_rest(s, &extension->user, "user extension block");
        size_settle(s, r->user_size, extension->user.size);
    }
    size_settle(s, r->size, s->at - r->start);
    s->end = r->outer_end;
    s->place = r->outer_place;
}
