/* A Shape's triangles in the world, after morphs and skins. */
#include "scene/pose.h"

#include <string.h>

/* Two groups of one attribute, and how far to blend from the first to the second. */
typedef struct blend {
    const kerf_values *from, *to;
    float along;
} blend;

static blend blend_of(const kerf_scene *scene, int attribute, uint32_t from, uint32_t to,
                      double along)
{
    kerf_kind kind = KERF_KIND_VTX + attribute;
    return (blend){kerf_scene_get(scene, kind, from),
                   along > 0 ? kerf_scene_get(scene, kind, to) : NULL, (float)along};
}

/* Leaves `values` alone, and gives false, if there is no such element. */
static inline bool blend_read(const blend *b, uint32_t index, int width, float *values)
{
    const float *from = kerf_values_at(b->from, index);
    const float *to = from && b->to ? kerf_values_at(b->to, index) : NULL;
    for (int i = 0; from && i < width; i++)
        values[i] = to ? from[i] + (to[i] - from[i]) * b->along : from[i];
    return from != NULL;
}

static blend track_blend(const kerf_scene *scene, const kerf_tri_group *group, int attribute,
                         double frame)
{
    const kerf_track *track = &group->tracks[attribute];
    if (track->morph == KERF_MORPH_NONE)
        return blend_of(scene, attribute, track->group, track->group, 0);
    key_span span =
        track->morph == KERF_MORPH_FULL
            ? span_among_frames(track->groups.count, frame)
            : span_among_keys(track->frames, sizeof(uint32_t), track->groups.count, frame);
    return blend_of(scene, attribute, track->groups.items[span.before],
                    track->groups.items[span.after], span.along);
}

/* Normals start as zero, which marks them as missing. */
static const kerf_posed_tri BLANK_TRI = {
    .colors = {{1, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}},
    .color = {1, 1, 1, 1},
};

static bool is_missing(const float normal[3])
{
    return !(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2] > 0);
}

static void fill_missing_normals(kerf_posed_tri *tri, bool mirrored)
{
    if (is_missing(tri->normal)) {
        kerf_vec3 cross = triangle_cross(v3_load(tri->positions[0]), v3_load(tri->positions[1]),
                                         v3_load(tri->positions[2]));
        v3_store(tri->normal, v3_scale(v3_normalize(cross), mirrored ? -1 : 1));
    }
    if (is_missing(tri->normal))
        v3_store(tri->normal, v3(0, 1, 0));
    for (int c = 0; c < 3; c++)
        if (is_missing(tri->normals[c]))
            memcpy(tri->normals[c], tri->normal, sizeof tri->normal);
}

static void pose_plain_tri(const blend groups[], const affine *world, const kerf_tri *tri,
                           kerf_posed_tri *out)
{
    blend_read(&groups[KERF_TRI_COLOR], tri->color, 4, out->color);
    if (blend_read(&groups[KERF_TRI_NORMAL], tri->normal, 3, out->normal))
        v3_store(out->normal, affine_normal(world, v3_load(out->normal)));
    for (int c = 0; c < 3; c++) {
        const kerf_corner *corner = &tri->corners[c];
        blend_read(&groups[KERF_VTX], corner->vtx, 3, out->positions[c]);
        v3_store(out->positions[c], affine_point(world, v3_load(out->positions[c])));
        if (blend_read(&groups[KERF_VTX_NORMAL], corner->normal, 3, out->normals[c]))
            v3_store(out->normals[c], affine_normal(world, v3_load(out->normals[c])));
        blend_read(&groups[KERF_VTX_COLOR], corner->color, 4, out->colors[c]);
        blend_read(&groups[KERF_ST], corner->st, 2, out->st[c]);
    }
}

typedef struct skinning {
    const kerf_pose *pose;
    const kerf_skin *skin;
    const place_state *holder; /* Carries whatever has no node of its own. */
} skinning;

static const affine *space_of(const skinning *s, kerf_ref node)
{
    const place_state *state = pose_state_of(s->pose, node);
    return state ? &state->world : &s->holder->world;
}

/* A weighted sum of what the bones hold for one element. */
typedef struct skin_sum {
    int attribute;
    uint32_t index;
    double values[4], weight;
} skin_sum;

static void add_bone(const skinning *s, skin_sum *sum, const kerf_bone *bone, kerf_ref node,
                     double weight)
{
    int attribute = sum->attribute;
    const float *element = kerf_values_at(
        kerf_scene_get(s->pose->scene, KERF_KIND_VTX + attribute, bone->groups[attribute]),
        sum->index);
    if (!element || weight == 0)
        return;
    kerf_vec3 value = v3_load(element);
    if (attribute == KERF_VTX)
        value = affine_point(space_of(s, node), value);
    else if (attribute == KERF_VTX_NORMAL)
        value = affine_normal(space_of(s, node), value);
    else
        sum->values[3] += weight * element[3];
    sum->values[0] += weight * value.x;
    sum->values[1] += weight * value.y;
    sum->values[2] += weight * value.z;
    sum->weight += weight;
}

static void add_weighted(const skinning *s, skin_sum *sum, const kerf_skin_part *part,
                         uint32_t weight_index)
{
    uint32_t own_count = part->bones.count - part->external_count;
    for (uint32_t i = 0; i < own_count; i++) {
        const kerf_bone *bone = &part->bones.items[i];
        const float *weight = kerf_values_at(
            kerf_scene_get(s->pose->scene, KERF_KIND_WEIGHT, bone->weights), weight_index);
        add_bone(s, sum, bone, bone->node, weight ? *weight : 0);
    }
    /* With no weights to go by, the first bone that has the element decides. */
    for (uint32_t i = 0; sum->weight == 0 && i < part->bones.count; i++)
        add_bone(s, sum, &part->bones.items[i], i < own_count ? part->bones.items[i].node : NO_REF,
                 1);
}

static void add_morphed(const skinning *s, skin_sum *sum, const kerf_skin_part *part)
{
    if (!part->bones.count)
        return;
    double cosine = v3_dot(v3_normalize(space_of(s, part->hinge[0])->x),
                           v3_normalize(space_of(s, part->hinge[1])->x));
    double angle = cosine < 1 ? acos(MAX(cosine, -1)) : 0;
    key_span span = span_among_frames(part->bones.count, angle / PI * (part->bones.count - 1));
    add_bone(s, sum, &part->bones.items[span.before], part->hinge[0], 1 - span.along);
    add_bone(s, sum, &part->bones.items[span.after], part->hinge[0], span.along);
}

/* Weights are divided by their sum, which in real files can fall a little short of 100. */
static void skin_read(const skinning *s, const kerf_skin_source *source, int attribute,
                      uint32_t index, float *values)
{
    const kerf_skin_part *part = &s->skin->parts[source->type].items[source->part];
    skin_sum sum = {attribute, index};
    if (source->type == KERF_SKIN_RIGID)
        add_bone(s, &sum, part->bones.items, part->bones.items->node, 1);
    else if (source->type == KERF_SKIN_WEIGHTED)
        add_weighted(s, &sum, part, source->weight);
    else
        add_morphed(s, &sum, part);
    for (uint32_t i = 0; sum.weight != 0 && i < kind_width(KERF_KIND_VTX + attribute); i++)
        values[i] = (float)(sum.values[i] / sum.weight);
    if (attribute == KERF_VTX_NORMAL)
        v3_store(values, v3_normalize(v3_load(values)));
}

static void pose_skin_tri(const skinning *s, const kerf_skin_tri *tri, kerf_posed_tri *out)
{
    if (tri->face.part != KERF_NO_LINK)
        skin_read(s, &tri->face, KERF_TRI_COLOR, tri->tri.color, out->color);
    for (int c = 0; c < 3; c++) {
        const kerf_skin_source *source = &tri->corners[c];
        const kerf_corner *corner = &tri->tri.corners[c];
        skin_read(s, source, KERF_VTX, corner->vtx, out->positions[c]);
        skin_read(s, source, KERF_VTX_NORMAL, corner->normal, out->normals[c]);
        skin_read(s, source, KERF_VTX_COLOR, corner->color, out->colors[c]);
        uint32_t st = s->skin->parts[source->type].items[source->part].st;
        blend plain = blend_of(s->pose->scene, KERF_ST, st, st, 0);
        blend_read(&plain, corner->st, 2, out->st[c]);
    }
}

void kerf_pose_tris(const kerf_pose *pose, uint32_t place, const kerf_shape *shape, uint32_t first,
                    uint32_t count, kerf_posed_tri *tris)
{
    const place_state *holder = place < pose->count ? &pose->states[place] : &pose->origin;
    const void *geometry = kerf_scene_get(pose->scene, shape->geometry.kind, shape->geometry.index);
    const kerf_tri_group *group = shape->geometry.kind == KERF_KIND_TRI ? geometry : NULL;
    const skinning skin = {pose, geometry, holder};
    bool mirrored = affine_determinant(&holder->world) < 0;
    blend groups[KERF_ATTRIBUTE_COUNT];
    for (int a = 0; group && a < KERF_ATTRIBUTE_COUNT; a++)
        groups[a] =
            track_blend(pose->scene, group, a,
                        clock_frame(anim_clock(holder->anim), group->frame_count, pose->seconds));
    for (uint32_t i = 0; geometry && i < count; i++) {
        tris[i] = BLANK_TRI;
        if (group)
            pose_plain_tri(groups, &holder->world, &group->tris.items[first + i], &tris[i]);
        else
            pose_skin_tri(&skin, &skin.skin->tris.items[first + i], &tris[i]);
        fill_missing_normals(&tris[i], mirrored);
    }
}

bool shape_deforms(const kerf_scene *scene, const kerf_shape *shape)
{
    if (shape->geometry.kind != KERF_KIND_TRI)
        return true;
    const kerf_tri_group *group = kerf_scene_get(scene, KERF_KIND_TRI, shape->geometry.index);
    for (int a = 0; group && a < KERF_ATTRIBUTE_COUNT; a++)
        if (group->tracks[a].morph != KERF_MORPH_NONE)
            return true;
    return false;
}
