/* The file's header and its lists. */
#include "niff/records.h"

typedef struct list_layout {
    kerf_kind kind;
    uint32_t tag, node_tag;
    node_transfer *transfer;
} list_layout;

/* Holds groups for faces, then groups of the next kind for vertices. */
static bool is_double(const list_layout *list)
{
    return list->kind == KERF_KIND_TRI_COLOR || list->kind == KERF_KIND_TRI_NORMAL;
}

/* In the order of the file. */
static const list_layout LISTS[] = {
    {KERF_KIND_SCENE, 0x00010000, 0x00010000, transfer_scene},
    {KERF_KIND_ENV, 0x00100000, 0x00100100, transfer_env},
    {KERF_KIND_CAM, 0x000E0000, 0x000E0100, transfer_cam},
    {KERF_KIND_LIGHT, 0x000F0000, 0x000F0100, transfer_light},
    {KERF_KIND_OBJ, 0x00020000, 0x00020100, transfer_obj},
    {KERF_KIND_SHAPE, 0x00030000, 0x00030100, transfer_shape},
    {KERF_KIND_VTX, 0x00040000, 0x00040100, transfer_values},
    {KERF_KIND_TRI, 0x00080000, 0x00080100, transfer_tri_group},
    {KERF_KIND_TRI_COLOR, 0x00050000, 0x00050100, transfer_values},
    {KERF_KIND_TRI_NORMAL, 0x00060000, 0x00060100, transfer_values},
    {KERF_KIND_ST, 0x00070000, 0x00070100, transfer_values},
    {KERF_KIND_PART, 0x00090000, 0x00090100, transfer_part},
    {KERF_KIND_MAT, 0x000A0000, 0x000A0100, transfer_mat},
    {KERF_KIND_TEX, 0x000B0000, 0x000B0100, transfer_tex},
    {KERF_KIND_TEX_IMG, 0x00120000, 0x00120100, transfer_tex_img},
    {KERF_KIND_ANIM, 0x000C0000, 0x000C0100, transfer_anim},
    {KERF_KIND_COLL, 0x000D0000, 0x000D1000, transfer_coll},
    {KERF_KIND_SWITCH, 0x00130000, 0x00130100, transfer_switch},
    {KERF_KIND_NAME, 0x00110000, 0x00110100, transfer_name},
    {KERF_KIND_CI_IMG, 0x00200000, 0x00200100, transfer_ci_img},
    {KERF_KIND_PALETTE, 0x00210000, 0x00210100, transfer_palette},
    {KERF_KIND_ENVELOPE, 0x00220000, 0x00220100, transfer_skin},
    {KERF_KIND_CLUSTER, 0x00280000, 0x00280100, transfer_skin},
    {KERF_KIND_WEIGHT, 0x00230000, 0x00230100, transfer_values},
    {KERF_KIND_CHAIN_ROOT, 0x00240000, 0x00240100, transfer_chain_node},
    {KERF_KIND_JOINT, 0x00250000, 0x00250100, transfer_chain_node},
    {KERF_KIND_EFFECTOR, 0x00260000, 0x00260100, transfer_chain_node},
    {KERF_KIND_EXTERNAL_NAME, 0x00270000, 0x00270100, transfer_name},
};

enum { LIST_COUNT = COUNT_OF(LISTS), LISTS_OF_1_0 = 19, LEAST_NODE_SIZE = 16 };

/* In the order of the header, where the Tri list comes three places later than in the file. */
static const struct {
    uint8_t list;
    const char *field;
} HEADER_SIZES[LIST_COUNT] = {
    {0, "scene_list_num_byte"},
    {1, "env_list_num_byte"},
    {2, "cam_list_num_byte"},
    {3, "light_list_num_byte"},
    {4, "obj_list_num_byte"},
    {5, "shape_list_num_byte"},
    {6, "vtx_list_num_byte"},
    {8, "color_list_num_byte"},
    {9, "vector_list_num_byte"},
    {10, "st_list_num_byte"},
    {7, "tri_list_num_byte"},
    {11, "part_list_num_byte"},
    {12, "mat_list_num_byte"},
    {13, "tex_list_num_byte"},
    {14, "tex_img_list_num_byte"},
    {15, "anim_list_num_byte"},
    {16, "coll_list_num_byte"},
    {17, "switch_list_num_byte"},
    {18, "name_list_num_byte"},
    {19, "ci_img_list_num_byte"},
    {20, "color_palette_list_num_byte"},
    {21, "envelope_list_num_byte"},
    {22, "cluster_list_num_byte"},
    {23, "weight_list_num_byte"},
    {24, "chain_root_list_num_byte"},
    {25, "joint_list_num_byte"},
    {26, "effector_list_num_byte"},
    {27, "external_name_list_num_byte"},
};

/* Every position gets a code, so that a small number in the file cannot pass for a kind. The tags
 * of the double lists do not say which half is meant, and stay undecoded. */
static void transfer_kind(stream *s, uint32_t *kind, bool by_node, const char *field)
{
    uint32_t codes[KERF_KIND_COUNT];
    for (uint32_t i = 0; i < KERF_KIND_COUNT; i++)
        codes[i] = 0xFFFF0000 + i;
    for (size_t i = 0; i < LIST_COUNT; i++)
        if (!is_double(&LISTS[i]))
            codes[LISTS[i].kind] = by_node ? LISTS[i].node_tag : LISTS[i].tag;
    transfer_coded(s, kind, codes, KERF_KIND_COUNT, field);
}

void transfer_list_kind(stream *s, uint32_t *kind, const char *field)
{
    transfer_kind(s, kind, false, field);
}

void transfer_node_kind(stream *s, uint32_t *kind, const char *field)
{
    transfer_kind(s, kind, true, field);
}

static void transfer_nodes(stream *s, const list_layout *list, int half, uint32_t count,
                           uint64_t table)
{
    kerf_kind kind = list->kind + half;
    for (uint32_t i = 0; i < count && stream_ok(s); i++) {
        void *node =
            s->reading ? kerf_scene_add(s->scene, kind, NULL) : kerf_scene_get(s->scene, kind, i);
        if (!node) {
            s->status = FAIL_NO_MEMORY(s->error);
            return;
        }
        uint64_t start = s->at;
        size_field size = size_in_table(s, table, i, "node_size");
        list->transfer(s, node, list->node_tag + 0x100 * half);
        s->place.node = kerf_kind_name(kind);
        s->place.node_index = i;
        size_settle(s, size, s->at - start);
        s->place.node = NULL;
    }
}

static void transfer_list(stream *s, const list_layout *list)
{
    record r = record_start(s);
    transfer_constant(s, list->tag, "tag");
    size_field header_size = size_reserve(s, "header_size");
    record_size(s, &r, "list_size");
    uint32_t counts[2] = {0};
    for (int half = 0; half <= is_double(list); half++) {
        counts[half] = kerf_scene_count(s->scene, list->kind + half);
        transfer_word(s, &counts[half], "count");
        /* In a file that is cut off, the node at the cut is the one to name. */
        if (s->reading && counts[half] > (s->end - s->at) / (4 + LEAST_NODE_SIZE))
            stream_has_room(s, counts[half], 4 + LEAST_NODE_SIZE, s->at - 4, "count");
    }
    record_block_sizes(s, &r);
    uint64_t table = 0;
    stream_take(s, 4 * ((uint64_t)counts[0] + counts[1]), "node_size", &table);
    size_settle(s, header_size, s->at - r.start);
    transfer_nodes(s, list, 0, counts[0], table);
    transfer_nodes(s, list, 1, counts[1], table + 4ull * counts[0]);
    record_end(s, &r, &store_of(s->scene)->lists[list->kind].extension);
}

static bool list_is_empty(const kerf_scene *scene, const list_layout *list)
{
    if (list->kind == KERF_KIND_SCENE)
        return !(scene->objs.count | scene->chain_roots.count | scene->envs.count |
                 scene->cams.count | scene->lights.count);
    return !kerf_scene_count(scene, list->kind) &&
           !kerf_scene_count(scene, list->kind + is_double(list));
}

static void transfer_version(stream *s)
{
    transfer_word(s, &s->scene->version, "version");
    uint32_t version = s->scene->version & 0xFFFF;
    s->extended = version == KERF_NIFF_2_0;
    if (!s->extended && version != KERF_NIFF_1_0)
        stream_fail(s, 0, "version", "is %X.%X, but NIFF has only the versions 1.0 and 2.0",
                    version >> 8, version & 0xFF);
}

/* Returns how many lists the header has sizes for. */
static int transfer_header(stream *s, size_field *file_size, size_field sizes[LIST_COUNT])
{
    kerf_extension *extension = &store_of(s->scene)->file_extension;
    record r = record_start(s);
    transfer_version(s);
    *file_size = size_reserve(s, "file_size");
    s->promised_size = file_size->value;
    transfer_constant(s, 0, "header_tag");
    record_size(s, &r, "file_header_num_byte");
    int count = 0;
    for (; count < LISTS_OF_1_0; count++)
        sizes[HEADER_SIZES[count].list] = size_reserve(s, HEADER_SIZES[count].field);
    record_block_sizes(s, &r);
    if (record_2_0_fields(s, &r, extension, 4 * (LIST_COUNT - LISTS_OF_1_0)))
        for (; count < LIST_COUNT; count++)
            sizes[HEADER_SIZES[count].list] = size_reserve(s, HEADER_SIZES[count].field);
    record_end(s, &r, extension);
    return count;
}

void transfer_file(stream *s)
{
    size_field file_size, sizes[LIST_COUNT];
    int count = transfer_header(s, &file_size, sizes);
    for (int i = 0; i < LIST_COUNT && stream_ok(s); i++) {
        const list_layout *list = &LISTS[i];
        bool *absent = &store_of(s->scene)->lists[list->kind].absent;
        if (s->reading)
            *absent = i >= count || !sizes[i].value;
        if (list_is_empty(s->scene, list) && (i >= count || *absent))
            continue;
        s->place.list = kerf_kind_name(list->kind);
        if (i >= count) {
            s->status = FAIL(s->error, KERF_ERROR_LIMIT, "NIFF 1.0 has no %s list", s->place.list);
            return;
        }
        uint64_t start = s->at;
        if (list->kind == KERF_KIND_SCENE)
            transfer_scene(s, s->scene, list->tag);
        else
            transfer_list(s, list);
        size_settle(s, sizes[i], s->at - start);
    }
    s->place.list = NULL;
    size_settle(s, file_size, s->at);
    if (s->reading && s->at != s->in.size)
        stream_fail(s, file_size.at, file_size.name, "is %u, but the file has %zu bytes",
                    file_size.value, s->in.size);
}
