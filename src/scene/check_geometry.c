/* Checking that triangles and Parts index only what is there. */
#include "scene/check.h"

/* By attribute, then the weights: an index must be below its limit. */
typedef struct limits {
    uint32_t of[KERF_ATTRIBUTE_COUNT + 1];
} limits;

enum { WEIGHTS = KERF_ATTRIBUTE_COUNT };

typedef struct tri_check {
    const kerf_scene_node *node;
    scene_fault *fault;
    uint32_t tri;
} tri_check;

/* An attribute with no group is absent, and its indices mean nothing. Positions cannot be absent.
 */
static uint32_t group_limit(const kerf_scene *scene, int attribute, uint32_t link)
{
    const kerf_values *values = kerf_scene_get(scene, KERF_KIND_VTX + attribute, link);
    if (!values)
        return attribute == KERF_VTX || attribute == WEIGHTS ? 0 : KERF_NO_LINK;
    return values->count;
}

static inline kerf_status check_index(const tri_check *c, const char *field, const uint32_t *index,
                                      const limits *limit, int attribute)
{
    bool is_optional = attribute != KERF_VTX && attribute != WEIGHTS;
    if (*index < limit->of[attribute] || (is_optional && *index == KERF_NO_LINK))
        return KERF_OK;
    return fault_set(c->fault, c->node, field, index,
                     "triangle %u uses element %u, which is out of range: its %s group holds %u",
                     c->tri, *index, kerf_kind_name(KERF_KIND_VTX + attribute),
                     limit->of[attribute]);
}

static inline kerf_status check_face(const tri_check *c, const kerf_tri *tri, const limits *limit)
{
    TRY(check_index(c, "tri_nv_index", &tri->normal, limit, KERF_TRI_NORMAL));
    return check_index(c, "tri_color_index", &tri->color, limit, KERF_TRI_COLOR);
}

static inline kerf_status check_corner(const tri_check *c, const kerf_corner *corner,
                                       const limits *limit)
{
    TRY(check_index(c, "vtx_index", &corner->vtx, limit, KERF_VTX));
    TRY(check_index(c, "st_index", &corner->st, limit, KERF_ST));
    TRY(check_index(c, "vtx_nv_index", &corner->normal, limit, KERF_VTX_NORMAL));
    /* blend2niff gives each corner's colour the number of its vertex, even with one colour in all.
     */
    if (limit->of[KERF_VTX_COLOR] == 1 && corner->color == corner->vtx)
        return KERF_OK;
    return check_index(c, "vtx_color_index", &corner->color, limit, KERF_VTX_COLOR);
}

static kerf_status check_track(const kerf_tri_group *group, const kerf_track *track,
                               scene_fault *fault)
{
    if (track->morph > KERF_MORPH_KEYS)
        return fault_set(fault, &group->node, "anim_type", &track->morph,
                         "%u is no kind of animation", track->morph);
    if (track->morph == KERF_MORPH_FULL && track->groups.count != group->frame_count + 1ull)
        return fault_set(fault, &group->node, "anim_frame_num", &group->frame_count,
                         "%u frames need one group more than that, not %u", group->frame_count,
                         track->groups.count);
    if (track->morph == KERF_MORPH_KEYS && (!track->groups.count || !track->frames))
        return fault_set(fault, &group->node, "key_num", &track->groups.count,
                         "an animation by keys needs at least one");
    return KERF_OK;
}

kerf_status check_tri_group(const kerf_scene *scene, const kerf_tri_group *group,
                            scene_fault *fault)
{
    limits limit = {0};
    for (int a = 0; a < KERF_ATTRIBUTE_COUNT; a++) {
        const kerf_track *track = &group->tracks[a];
        TRY(check_track(group, track, fault));
        limit.of[a] = track->morph ? KERF_NO_LINK : group_limit(scene, a, track->group);
        for (uint32_t i = 0; track->morph && i < track->groups.count; i++)
            limit.of[a] = MIN(limit.of[a], group_limit(scene, a, track->groups.items[i]));
    }
    for (tri_check c = {&group->node, fault, 0}; c.tri < group->tris.count; c.tri++) {
        const kerf_tri *tri = &group->tris.items[c.tri];
        TRY(check_face(&c, tri, &limit));
        for (int i = 0; i < 3; i++)
            TRY(check_corner(&c, &tri->corners[i], &limit));
    }
    return KERF_OK;
}

/* Every bone needs its position and its weight; one bone's normal or colour is enough. */
static limits skin_part_limits(const kerf_scene *scene, const kerf_skin_part *part)
{
    limits limit = {0};
    limit.of[KERF_VTX] = limit.of[WEIGHTS] = part->bones.count ? KERF_NO_LINK : 0;
    for (uint32_t i = 0; i < part->bones.count; i++) {
        const kerf_bone *bone = &part->bones.items[i];
        for (int a = 0; a < KERF_ST; a++) {
            uint32_t own = group_limit(scene, a, bone->groups[a]);
            limit.of[a] = a == KERF_VTX ? MIN(limit.of[a], own) : MAX(limit.of[a], own);
        }
        limit.of[WEIGHTS] = MIN(limit.of[WEIGHTS], group_limit(scene, WEIGHTS, bone->weights));
    }
    limit.of[KERF_ST] = group_limit(scene, KERF_ST, part->st);
    return limit;
}

static kerf_status check_source(const tri_check *c, const kerf_skin *skin,
                                const kerf_skin_source *source)
{
    if (source->type >= KERF_SKIN_TYPE_COUNT)
        return fault_set(c->fault, c->node, "part_kind", &source->type,
                         "triangle %u names no kind of part", c->tri);
    if (source->part >= skin->parts[source->type].count)
        return fault_set(
            c->fault, c->node, "part_index", &source->part,
            "triangle %u uses part %u, which is out of range: there are %u of its kind", c->tri,
            source->part, skin->parts[source->type].count);
    return KERF_OK;
}

static kerf_status check_skin_tris(const kerf_skin *skin, limits *const by_type[],
                                   scene_fault *fault)
{
    for (tri_check c = {&skin->node, fault, 0}; c.tri < skin->tris.count; c.tri++) {
        const kerf_skin_tri *tri = &skin->tris.items[c.tri];
        if (tri->face.part != KERF_NO_LINK) {
            TRY(check_source(&c, skin, &tri->face));
            TRY(check_face(&c, &tri->tri, &by_type[tri->face.type][tri->face.part]));
        }
        for (int i = 0; i < 3; i++) {
            const kerf_skin_source *source = &tri->corners[i];
            TRY(check_source(&c, skin, source));
            const limits *limit = &by_type[source->type][source->part];
            TRY(check_corner(&c, &tri->tri.corners[i], limit));
            if (source->type == KERF_SKIN_WEIGHTED)
                TRY(check_index(&c, "weight_index", &source->weight, limit, WEIGHTS));
        }
    }
    return KERF_OK;
}

static kerf_status check_skin_part(const kerf_skin *skin, const kerf_skin_part *part, int type,
                                   scene_fault *fault)
{
    if (type != KERF_SKIN_RIGID && skin->node.kind == KERF_KIND_CLUSTER)
        return fault_set(fault, &skin->node, "parts", part, "a Cluster has rigid parts alone");
    if (type == KERF_SKIN_RIGID && part->bones.count != 1)
        return fault_set(fault, &skin->node, "bones", part, "a rigid part needs exactly one");
    if (type == KERF_SKIN_WEIGHTED && part->bones.count > MAX_PART_BONES)
        return fault_set(
            fault, &skin->node, "weight_group", &part->bones.items[MAX_PART_BONES].weights,
            "a weighted part has %u bones, of at most %d", part->bones.count, MAX_PART_BONES);
    if (part->external_count > part->bones.count)
        return fault_set(fault, &skin->node, "external_num", part, "exceeds the number of bones");
    return KERF_OK;
}

kerf_status check_skin(const kerf_scene *scene, const kerf_skin *skin, scene_fault *fault)
{
    size_t count = 0;
    for (int type = 0; type < KERF_SKIN_TYPE_COUNT; type++)
        for (uint32_t i = 0; i < skin->parts[type].count; i++, count++)
            TRY(check_skin_part(skin, &skin->parts[type].items[i], type, fault));
    limits *all = memory_allocate(scene_host(scene), count, sizeof *all);
    if (!all)
        return KERF_ERROR_NO_MEMORY;
    limits *by_type[KERF_SKIN_TYPE_COUNT], *next = all;
    for (int type = 0; type < KERF_SKIN_TYPE_COUNT; type++) {
        by_type[type] = next;
        for (uint32_t i = 0; i < skin->parts[type].count; i++)
            *next++ = skin_part_limits(scene, &skin->parts[type].items[i]);
    }
    kerf_status status = check_skin_tris(skin, by_type, fault);
    memory_free(scene_host(scene), all);
    return status;
}

static kerf_status check_part(const kerf_part *part, uint32_t tri_count, scene_fault *fault)
{
    for (uint32_t i = 0; i < part->tris.count; i++)
        if (part->tris.items[i] >= tri_count)
            return fault_set(fault, &part->node, "tri_index", &part->tris.items[i],
                             "triangle %u is out of range: its Shape has %u", part->tris.items[i],
                             tri_count);
    return KERF_OK;
}

static kerf_status check_overlap(const kerf_scene *scene, const kerf_shape *shape,
                                 scene_fault *fault)
{
    uint64_t listed = 0, tri_count = kerf_shape_tri_count(scene, shape);
    for (uint32_t i = 0; i < shape->parts.count; i++) {
        const kerf_part *part = kerf_scene_get(scene, KERF_KIND_PART, shape->parts.items[i]);
        listed += part ? part->tris.count : 0;
        if (listed > MAX_PART_OVERLAP * tri_count)
            return fault_set(fault, &shape->node, "part_link", &shape->parts.items[i],
                             "its Parts list more than %d times its triangles", MAX_PART_OVERLAP);
    }
    return KERF_OK;
}

/* Each Part is read once, against the smallest of the Shapes that share it. */
kerf_status check_parts(const kerf_scene *scene, scene_fault *fault)
{
    uint32_t count = kerf_scene_count(scene, KERF_KIND_PART);
    uint32_t *tri_counts = memory_allocate(scene_host(scene), count, sizeof *tri_counts);
    if (!tri_counts)
        return KERF_ERROR_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        tri_counts[i] = KERF_NO_LINK;
    for (uint32_t s = 0; s < kerf_scene_count(scene, KERF_KIND_SHAPE); s++) {
        const kerf_shape *shape = kerf_scene_get(scene, KERF_KIND_SHAPE, s);
        for (uint32_t i = 0; i < shape->parts.count; i++) {
            uint32_t part = scene_follow(scene, shape->parts.items[i]);
            if (part < count)
                tri_counts[part] = MIN(tri_counts[part], kerf_shape_tri_count(scene, shape));
        }
    }
    kerf_status status = KERF_OK;
    for (uint32_t i = 0; status == KERF_OK && i < count; i++)
        status = check_part(kerf_scene_get(scene, KERF_KIND_PART, i), tri_counts[i], fault);
    memory_free(scene_host(scene), tri_counts);
    for (uint32_t s = 0; status == KERF_OK && s < kerf_scene_count(scene, KERF_KIND_SHAPE); s++)
        status = check_overlap(scene, kerf_scene_get(scene, KERF_KIND_SHAPE, s), fault);
    return status;
}
