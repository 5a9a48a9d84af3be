/* The records of skins and IK chains. */
#include "niff/records.h"

enum { CLUSTER_TAG = 0x00280110, TRI_TAG_STEP = 0x80 };

static const uint32_t PART_TAGS[KERF_SKIN_TYPE_COUNT] = {0x00220110, 0x00220120, 0x00220130};
/* Clusters have rigid parts alone; the other two codes only keep their positions taken. */
static const uint32_t CLUSTER_TAGS[KERF_SKIN_TYPE_COUNT] = {CLUSTER_TAG, 0xFFFF0001, 0xFFFF0002};

/* Skins order their groups differently from a Tri group. */
static void transfer_groups(stream *s, kerf_skin_part *part)
{
    TRANSFER_COLUMN(s, part->bones, kerf_bone, groups[KERF_VTX], "vtx_group");
    TRANSFER_COLUMN(s, part->bones, kerf_bone, groups[KERF_VTX_NORMAL], "vtx_nv_group");
    TRANSFER_COLUMN(s, part->bones, kerf_bone, groups[KERF_TRI_NORMAL], "tri_nv_group");
    TRANSFER_COLUMN(s, part->bones, kerf_bone, groups[KERF_VTX_COLOR], "vtx_color_group");
    TRANSFER_COLUMN(s, part->bones, kerf_bone, groups[KERF_TRI_COLOR], "tri_color_group");
}

/* When reading, gives `part` that many bones with no links; the count stands at byte `at`. */
static void make_bones(stream *s, kerf_skin_part *part, uint64_t count, uint64_t at,
                       const char *field)
{
    if (!s->reading || !stream_has_room(s, count, 20, at, field))
        return;
    part->bones.items = stream_allocate(s, count, sizeof(kerf_bone));
    for (; part->bones.items && part->bones.count < count; part->bones.count++)
        part->bones.items[part->bones.count] = (kerf_bone){NO_REF, NO_EXTERNAL, KERF_NO_LINK};
}

static void transfer_rigid_part(stream *s, record *r, kerf_skin_part *part, bool has_blocks)
{
    make_bones(s, part, 1, r->size.at, "size");
    if (!stream_ok(s))
        return;
    transfer_ref(s, &part->bones.items->node);
    transfer_external(s, &part->bones.items->external);
    transfer_groups(s, part);
    transfer_word(s, &part->st, "st_group");
    if (has_blocks)
        record_block_sizes(s, r);
}

static void transfer_weighted_part(stream *s, record *r, kerf_skin_part *part)
{
    uint64_t count_at = s->at;
    uint32_t own = part->bones.count - part->external_count;
    transfer_word(s, &own, "node_num");
    transfer_word(s, &part->st, "st_group");
    transfer_word(s, &part->external_count, "external_num");
    record_block_sizes(s, r);
    make_bones(s, part, (uint64_t)own + part->external_count, count_at, "node_num");
    if (!stream_ok(s))
        return;
    kerf_bone *bones = part->bones.items;
    for (uint32_t i = 0; i < own; i++)
        transfer_list_kind(s, &bones[i].node.kind, "kind");
    for (uint32_t i = 0; i < own; i++)
        transfer_word(s, &bones[i].node.index, "node_index");
    for (uint32_t i = own; i < part->bones.count; i++)
        transfer_word(s, &bones[i].external.file, "external_file_name_index");
    for (uint32_t i = own; i < part->bones.count; i++)
        transfer_word(s, &bones[i].external.name, "external_name_index");
    TRANSFER_COLUMN(s, part->bones, kerf_bone, weights, "weight_group");
    transfer_groups(s, part);
}

static void transfer_morph_part(stream *s, record *r, kerf_skin_part *part)
{
    for (int i = 0; i < 2; i++) {
        transfer_ref(s, &part->hinge[i]);
        transfer_external(s, &part->external_hinge[i]);
    }
    transfer_word(s, &part->st, "st_group");
    uint64_t count_at = s->at;
    uint32_t count = part->bones.count;
    transfer_word(s, &count, "table_num");
    record_block_sizes(s, r);
    make_bones(s, part, count, count_at, "table_num");
    transfer_groups(s, part);
}

static void transfer_skin_part(stream *s, kerf_skin *skin, int type, uint32_t index)
{
    static const char *const names[] = {"FullWeightedPart", "WeightedPart", "MorphPart"};
    bool is_envelope = skin->node.kind == KERF_KIND_ENVELOPE;
    kerf_skin_part *part = &skin->parts[type].items[index];
    record r = record_begin(s, is_envelope ? names[type] : "cluster",
                            is_envelope ? PART_TAGS[type] : CLUSTER_TAG, index, 0);
    transfer_word(s, &part->name, "name_index");
    if (type == KERF_SKIN_RIGID)
        transfer_rigid_part(s, &r, part, is_envelope);
    else if (type == KERF_SKIN_WEIGHTED)
        transfer_weighted_part(s, &r, part);
    else
        transfer_morph_part(s, &r, part);
    record_end(s, &r, is_envelope ? &part->extension : NULL);
}

/* A part, some indices into its groups, and in an Envelope the index of the weights. */
static void transfer_source(stream *s, bool is_envelope, kerf_skin_source *source, void *indices,
                            size_t count)
{
    transfer_coded(s, &source->type, is_envelope ? PART_TAGS : CLUSTER_TAGS, KERF_SKIN_TYPE_COUNT,
                   "part_kind");
    transfer_word(s, &source->part, "part_index");
    transfer_words(s, indices, count, "indices");
    if (is_envelope)
        transfer_word(s, &source->weight, "weight_index");
    else if (s->reading)
        source->weight = KERF_NO_LINK;
}

void transfer_skin(stream *s, void *node, uint32_t tag)
{
    kerf_skin *skin = node;
    bool is_envelope = skin->node.kind == KERF_KIND_ENVELOPE;
    record r = named_node_begin(s, node, tag, 0);
    transfer_word(s, &skin->type, "type");
    TRANSFER_COUNT(s, skin->parts[KERF_SKIN_RIGID], 56,
                   is_envelope ? "full_weighted_part_num" : "cluster_num");
    if (is_envelope) {
        TRANSFER_COUNT(s, skin->parts[KERF_SKIN_WEIGHTED], 36, "weighted_part_num");
        TRANSFER_COUNT(s, skin->parts[KERF_SKIN_MORPH], 64, "morph_part_num");
    }
    TRANSFER_COUNT(s, skin->tris, 100, "tri_num");
    record_block_sizes(s, &r);
    for (int type = 0; type < KERF_SKIN_TYPE_COUNT; type++)
        for (uint32_t i = 0; i < skin->parts[type].count; i++)
            transfer_skin_part(s, skin, type, i);
    for (uint32_t i = 0; i < skin->tris.count; i++) {
        kerf_skin_tri *tri = &skin->tris.items[i];
        record inner = record_begin(s, "triangle", tag + TRI_TAG_STEP, i, 0);
        transfer_source(s, is_envelope, &tri->face, &tri->tri, 2);
        for (int c = 0; c < 3; c++)
            transfer_source(s, is_envelope, &tri->corners[c], &tri->tri.corners[c], 4);
        record_end(s, &inner, NULL);
    }
    record_end(s, &r, &skin->node.extension);
}

void transfer_chain_node(stream *s, void *node, uint32_t tag)
{
    kerf_chain_node *chain = node;
    bool is_joint = chain->node.kind == KERF_KIND_JOINT;
    record r = named_node_begin(s, node, tag, 0);
    transfer_word(s, &chain->type, "type");
    if (is_joint) {
        transfer_word(s, &chain->length, "length");
        transfer_words(s, chain->plane_normal, 3, "resplane_axis");
    }
    TRANSFER_COUNT(s, chain->children, 4, "obj_num");
    TRANSFER_COUNT(s, chain->external_children, 8, "external_obj_num");
    if (is_joint) {
        transfer_word(s, &chain->joint, "joint_index");
        transfer_word(s, &chain->effector, "effector_index");
    }
    transfer_word(s, &chain->anim, "anim_index");
    if (chain->node.kind == KERF_KIND_CHAIN_ROOT)
        transfer_word(s, &chain->joint, "joint_index");
    record_block_sizes(s, &r);
    transfer_links(s, &chain->children, "obj_index");
    transfer_externals(s, &chain->external_children);
    record_end(s, &r, &chain->node.extension);
}
