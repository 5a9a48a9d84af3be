/* The records of animation. */
#include "niff/records.h"

enum { TAG_STATIC = 0x000C0101, TAG_CONSTANT, TAG_FULL, TAG_KEY, TAG_BILLBOARD };

static const uint32_t CHANNEL_WIDTHS[KERF_CHANNEL_COUNT] = {4, 1, 1, 1, 6, 3, 3, 3};

static void transfer_transform(stream *s, kerf_anim_record *item, bool is_key)
{
    if (is_key) {
        transfer_word(s, &item->frame, "key");
        transfer_word(s, &item->next_frame, "next_key");
        transfer_word(s, &item->ease, "interpolation_type");
    }
    transfer_words(s, item->translate, 3, "translate");
    transfer_words(s, item->rotate, 3, "rotate");
    transfer_word(s, &item->rotate_expand, "rotate_expand_flag");
    transfer_words(s, item->scale, 3, "scale");
}

/* The tag decides the layout, and need not be the one that the group's type implies. */
static void transfer_record(stream *s, kerf_anim *anim, uint32_t index)
{
    kerf_anim_record *item = &anim->records.items[index];
    uint32_t implied = TAG_STATIC + (anim->type <= KERF_ANIM_BILLBOARD ? anim->type : 0);
    if (s->reading && span_holds(s->in, s->at, 1, 4)) {
        uint32_t found = load_u32be(s->in.data + s->at);
        if (found != implied && found >= TAG_STATIC && found <= TAG_BILLBOARD)
            item->odd_tag = found;
        item->scale[0] = item->scale[1] = item->scale[2] = 1;
    }
    uint32_t tag = item->odd_tag ? item->odd_tag : implied;
    record r = record_begin(s, "record", tag, index, 0);
    if (tag == TAG_BILLBOARD) {
        transfer_word(s, &item->lookat, "lookat_obj_index");
        transfer_word(s, &item->upper, "upper_obj_index");
    } else if (tag == TAG_CONSTANT) {
        transfer_rest(s, &item->unknown, "values");
    } else {
        transfer_transform(s, item, tag == TAG_KEY);
    }
    record_end(s, &r, NULL);
}

static void transfer_channels(stream *s, kerf_anim *anim)
{
    static const char *const counts[KERF_CHANNEL_COUNT] = {
        "rotate_axis_num",    "rotate_x_num",    "rotate_y_num",     "rotate_z_num",
        "orientation_xy_num", "translation_num", "unique_scale_num", "classical_scale_num",
    };
    transfer_word(s, &anim->channel_flags, "use_animation_channel");
    for (int c = 0; c < KERF_CHANNEL_COUNT; c++)
        TRANSFER_COUNT(s, anim->channels[c], 8 + 8 * CHANNEL_WIDTHS[c], counts[c]);
    for (int i = 0; i < KERF_CONSTRAINT_COUNT; i++)
        transfer_ref(s, &anim->targets[i]);
    for (int i = 0; i < KERF_CONSTRAINT_COUNT; i++)
        transfer_external(s, &anim->external_targets[i]);
    for (int c = 0; c < KERF_CHANNEL_COUNT; c++)
        for (uint32_t i = 0; i < anim->channels[c].count; i++) {
            kerf_channel_key *key = &anim->channels[c].items[i];
            transfer_word(s, &key->curve, "interpolation_type");
            transfer_word(s, &key->frame, "key");
            transfer_words(s, key->value, CHANNEL_WIDTHS[c], "value");
            transfer_words(s, key->tangent, CHANNEL_WIDTHS[c], "tangent");
        }
}

void transfer_anim(stream *s, void *node, uint32_t tag)
{
    kerf_anim *anim = node;
    record r = record_open(s, "Anim", tag, anim->node.index);
    transfer_word(s, &anim->header_size, "header_size");
    uint64_t header_size_at = s->at - 4;
    record_size(s, &r, "size");
    transfer_word(s, &anim->node.name, "name_index");
    transfer_word(s, &anim->type, "type");
    transfer_word(s, &anim->frame_rate, "frame_rate");
    TRANSFER_COUNT(s, anim->records, 12, "anim_num");
    transfer_word(s, &anim->loop, "loop");
    transfer_word(s, &anim->rotate_order, "rot_mtx_order");
    record_block_sizes(s, &r);
    /* It is of no use, since writers count different things in it, but it must be a size. */
    if (s->reading && anim->header_size > MAX(r.size.value, 196))
        stream_fail(s, header_size_at, "header_size", "is %u, more than the whole node's %u bytes",
                    anim->header_size, r.size.value);
    for (uint32_t i = 0; i < anim->records.count; i++)
        transfer_record(s, anim, i);
    if (record_2_0_fields(s, &r, &anim->node.extension, 148))
        transfer_channels(s, anim);
    else if (anim->channel_flags && stream_ok(s))
        s->status =
            FAIL(s->error, KERF_ERROR_LIMIT, "Anim %u: NIFF 1.0 has no channels", anim->node.index);
    record_end(s, &r, &anim->node.extension);
}
