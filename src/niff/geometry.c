/* The records of Shapes, Parts, triangles and the groups of values that they index. */
#include "niff/records.h"

enum { TRI_TAG = 0x00080101, TRI_SIZE = 76, TRI_WORDS = sizeof(kerf_tri) / 4 };

void transfer_shape(stream *s, void *node, uint32_t tag)
{
    kerf_shape *shape = node;
    record r = named_node_begin(s, node, tag, 0);
    transfer_word(s, &shape->flags, "type");
    transfer_word(s, &shape->geometry.index, "tri_link");
    transfer_word(s, &shape->mat, "mat_link");
    TRANSFER_COUNT(s, shape->parts, 4, "part_num");
    record_block_sizes(s, &r);
    transfer_links(s, &shape->parts, "part_link");
    if (record_2_0_fields(s, &r, &shape->node.extension, 12)) {
        transfer_node_kind(s, &shape->geometry.kind, "kind_of_node_for_geometry");
        transfer_external(s, &shape->external_mat);
    }
    record_end(s, &r, &shape->node.extension);
}

void transfer_part(stream *s, void *node, uint32_t tag)
{
    kerf_part *part = node;
    record r = named_node_begin(s, node, tag, 0);
    transfer_word(s, &part->mat, "mat_index");
    transfer_word(s, &part->tri_group, "tri_group_index");
    TRANSFER_COUNT(s, part->tris, 4, "tri_num");
    record_block_sizes(s, &r);
    transfer_links(s, &part->tris, "tri_index");
    record_end(s, &r, &part->node.extension);
}

/* As TRANSFER_COUNT, for arrays so large that zeroing them first would show. */
static void *transfer_bulk_count(stream *s, uint32_t *count, size_t item_size, size_t file_size,
                                 const char *field)
{
    transfer_word(s, count, field);
    if (!s->reading)
        return NULL;
    void *items = NULL;
    if (stream_has_room(s, *count, file_size, s->at - 4, field)) {
        items = scene_reserve(s->scene, *count, item_size);
        s->status = items ? KERF_OK : FAIL_NO_MEMORY(s->error);
    }
    *count = items ? *count : 0;
    return items;
}

void transfer_values(stream *s, void *node, uint32_t tag)
{
    kerf_values *values = node;
    kerf_kind kind = values->node.kind;
    size_t width = kind_width(kind);
    bool is_weights = kind == KERF_KIND_WEIGHT;
    record r = is_weights || kind == KERF_KIND_VTX
                   ? named_node_begin(s, node, tag, is_weights ? 0 : 24)
                   : node_begin(s, node, tag, 20);
    float *items = transfer_bulk_count(s, &values->count, 4 * width, 4 * width, "count");
    if (items)
        values->items = items;
    if (is_weights)
        record_block_sizes(s, &r);
    transfer_words(s, values->items, values->count * width, "values");
    record_end(s, &r, is_weights ? &values->node.extension : NULL);
}

static void transfer_track(stream *s, kerf_track *track, uint32_t frame_count, uint64_t frames_at)
{
    if (track->morph == KERF_MORPH_NONE) {
        transfer_word(s, &track->group, "group_index");
        return;
    }
    if (track->morph == KERF_MORPH_KEYS) {
        TRANSFER_COUNT(s, track->groups, 8, "key_num");
        if (s->reading)
            track->frames = stream_allocate(s, track->groups.count, 4);
        transfer_words(s, track->frames, track->groups.count, "key");
    } else if (s->reading &&
               stream_has_room(s, frame_count + 1ull, 4, frames_at, "anim_frame_num")) {
        track->groups.items = stream_allocate(s, frame_count + 1, 4);
        track->groups.count = frame_count + 1;
    }
    transfer_links(s, &track->groups, "group_index");
}

static void transfer_anim_type(stream *s, kerf_tri_group *group)
{
    uint32_t type = 0;
    for (int i = 0; i < KERF_ATTRIBUTE_COUNT; i++)
        type |= group->tracks[i].morph << 4 * i;
    transfer_word(s, &type, "anim_type");
    if (type & ~0x333333u || type & type >> 1 & 0x111111)
        stream_fail(s, s->at - 4, "anim_type", "0x%X is not six digits of 0, 1 or 2", type);
    for (int i = 0; s->reading && i < KERF_ATTRIBUTE_COUNT; i++)
        group->tracks[i].morph = type >> 4 * i & 15;
}

/* The general case: a triangle with extension blocks, a damaged one, or the search for a field. */
static void transfer_tri(stream *s, kerf_tri_group *group, uint32_t index)
{
    record r = record_begin(s, "triangle", TRI_TAG, index, 0);
    transfer_words(s, &group->tris.items[index], TRI_WORDS, "indices");
    record_block_sizes(s, &r);
    if (s->reading && !group->tri_extensions)
        group->tri_extensions = stream_allocate(s, group->tris.count, sizeof(kerf_extension));
    kerf_extension none = {0};
    record_end(s, &r, group->tri_extensions ? &group->tri_extensions[index] : &none);
}

/* These take triangles from `index` for as long as they are plain, and return the next index. */
static uint32_t read_plain_tris(stream *s, kerf_tri_group *group, uint32_t index)
{
    uint64_t room = (MIN(s->end, s->in.size) - s->at) / TRI_SIZE;
    uint32_t end = (uint32_t)MIN(group->tris.count, index + room);
    const uint8_t *at = s->in.data + s->at;
    for (kerf_tri *tris = group->tris.items; index < end; index++, at += TRI_SIZE) {
        if (load_u32be(at) != TRI_TAG || load_u32be(at + 4) != index ||
            load_u32be(at + 8) != TRI_SIZE || load_u64le(at + TRI_SIZE - 8))
            break;
#pragma GCC unroll 14
        for (size_t i = 0; i < TRI_WORDS; i++) {
            uint32_t word = load_u32be(at + 12 + 4 * i);
            memcpy((uint8_t *)&tris[index] + 4 * i, &word, 4);
        }
    }
    s->at = (uint64_t)(at - s->in.data);
    return index;
}

static uint32_t write_plain_tris(stream *s, const kerf_tri_group *group, uint32_t index)
{
    if (group->tri_extensions || s->sought)
        return index;
    for (uint32_t t = index; s->out && t < group->tris.count; t++) {
        uint32_t words[TRI_SIZE / 4] = {TRI_TAG, t, TRI_SIZE};
        memcpy(words + 3, &group->tris.items[t], sizeof(kerf_tri));
        uint8_t *at = s->out + s->at + (size_t)(t - index) * TRI_SIZE;
        for (size_t i = 0; i < COUNT_OF(words); i++)
            store_u32be(at + 4 * i, words[i]);
    }
    s->at += (uint64_t)(group->tris.count - index) * TRI_SIZE;
    return group->tris.count;
}

void transfer_tri_group(stream *s, void *node, uint32_t tag)
{
    kerf_tri_group *group = node;
    record r = named_node_begin(s, node, tag, 32);
    transfer_anim_type(s, group);
    uint64_t frames_at = s->at;
    transfer_word(s, &group->frame_count, "anim_frame_num");
    kerf_tri *tris = transfer_bulk_count(s, &group->tris.count, sizeof *tris, TRI_SIZE, "tri_num");
    if (tris)
        group->tris.items = tris;
    for (int i = 0; i < KERF_ATTRIBUTE_COUNT; i++)
        transfer_track(s, &group->tracks[i], group->frame_count, frames_at);
    for (uint32_t i = 0; stream_ok(s); i++) {
        i = s->reading ? read_plain_tris(s, group, i) : write_plain_tris(s, group, i);
        if (i == group->tris.count)
            break;
        transfer_tri(s, group, i);
    }
    record_end(s, &r, NULL);
}
