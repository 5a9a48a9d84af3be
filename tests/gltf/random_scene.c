#include "random_scene.h"

#include "geom/matrix.h"
#include "scene/making.h"

#include <stdio.h>

enum { LAST_TICK = 24, MAT_COUNT = 5, ELEMENTS = 8 };

typedef struct maker {
    kerf_scene *scene;
    uint64_t state;
} maker;

static uint32_t pick(maker *m, uint32_t bound)
{
    return random_below(&m->state, bound);
}

static void fill(maker *m, float *values, size_t count, double low, double high)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_between(&m->state, low, high);
}

static void *allocate(maker *m, size_t count, size_t item_size)
{
    void *block = kerf_scene_allocate(m->scene, count, item_size);
    require(block);
    return block;
}

static void *add_named(maker *m, kerf_kind kind)
{
    char name[32];
    snprintf(name, sizeof name, "%s%u", kerf_kind_name(kind), kerf_scene_count(m->scene, kind));
    void *node = kerf_scene_add(m->scene, kind, name);
    require(node);
    return node;
}

static void link_to(maker *m, kerf_links *links, uint32_t index)
{
    require(kerf_scene_link(m->scene, links, index));
}

static uint32_t add_group(maker *m, kerf_attribute which)
{
    kerf_values *values = kerf_scene_add_values(m->scene, KERF_KIND_VTX + which, NULL, ELEMENTS);
    require(values);
    bool is_color = which == KERF_TRI_COLOR || which == KERF_VTX_COLOR;
    fill(m, values->items, ELEMENTS * kind_width(values->node.kind), is_color ? 0 : -2,
         is_color ? 1 : 2);
    return values->node.index;
}

static uint32_t add_tex(maker *m)
{
    kerf_tex *tex = add_named(m, KERF_KIND_TEX);
    uint32_t width = 1 + pick(m, 5), height = 1 + pick(m, 5);
    uint8_t bytes[100], indices[25];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)pick(m, 256);
    for (size_t i = 0; i < sizeof indices; i++)
        indices[i] = (uint8_t)pick(m, 16);
    require(pick(m, 3) ? kerf_tex_set_pixels(m->scene, tex, width, height, bytes)
                       : kerf_tex_set_indexed(m->scene, tex, width, height, indices, bytes, 16));
    tex->wrap_s = pick(m, 3);
    tex->wrap_t = pick(m, 3) << 8;
    tex->filter = pick(m, 2);
    return tex->node.index;
}

static void add_mat(maker *m)
{
    static const uint32_t sources[] = {KERF_SOURCE_PRIM,
                                       KERF_SOURCE_TEX0,
                                       KERF_SOURCE_VTX,
                                       KERF_SOURCE_TRI,
                                       KERF_SOURCE_TEX0 | KERF_SOURCE_VTX,
                                       KERF_SOURCE_PRIM | KERF_SOURCE_VTX};
    kerf_mat *mat = add_named(m, KERF_KIND_MAT);
    uint32_t kind = pick(m, COUNT_OF(sources));
    mat->combiner.color[0] = sources[kind];
    mat->combiner.alpha[0] = sources[kind] << KERF_SOURCE_ALPHA_SHIFT;
    fill(m, mat->combiner.prim, 4, 0, 1);
    mat->shade = (kind < 2 && pick(m, 3) ? KERF_SHADE_SCENE_LIGHT : 0) |
                 (pick(m, 3) ? KERF_SHADE_SMOOTH : 0);
    mat->user_flags[3] = pick(m, 100);
    if (sources[kind] & KERF_SOURCE_TEX0)
        link_to(m, &mat->texs, add_tex(m));
}

/* Each triangle has three different vertices, and no two have the same first. */
static kerf_tri make_tri(maker *m, uint32_t number)
{
    kerf_tri tri = {pick(m, ELEMENTS), pick(m, ELEMENTS)};
    for (uint32_t i = 0; i < 3; i++)
        tri.corners[i] = (kerf_corner){(number + i * 3) % ELEMENTS, pick(m, ELEMENTS),
                                       pick(m, ELEMENTS), pick(m, ELEMENTS)};
    return tri;
}

static void add_morph(maker *m, kerf_tri_group *group)
{
    kerf_track *track = &group->tracks[KERF_VTX];
    track->morph = 1 + pick(m, 2);
    group->frame_count = track->morph == KERF_MORPH_FULL ? 3 : 12;
    track->frames = copy_into(m->scene, (uint32_t[]){0, 2, 7, 12}, 4 * sizeof(uint32_t));
    link_to(m, &track->groups, track->group);
    for (int i = 1; i < 4; i++)
        link_to(m, &track->groups, add_group(m, KERF_VTX));
}

static kerf_shape *add_shape(maker *m, kerf_scene_node *geometry, uint32_t tri_count)
{
    static const uint32_t cullings[] = {0, KERF_SHAPE_CULL_BACK, KERF_SHAPE_CULL_BACK,
                                        KERF_SHAPE_CULL_FRONT};
    kerf_shape *shape = add_named(m, KERF_KIND_SHAPE);
    shape->geometry = (kerf_ref){geometry->kind, geometry->index};
    shape->flags = KERF_SHAPE_Z_BUFFER | cullings[pick(m, 4)];
    shape->mat = pick(m, 2) ? pick(m, MAT_COUNT) : KERF_NO_LINK;
    for (uint32_t p = 0, count = pick(m, 3); p < count; p++) {
        kerf_part *part = add_named(m, KERF_KIND_PART);
        part->mat = pick(m, 4) ? pick(m, MAT_COUNT) : KERF_USE_SHAPE_MAT;
        for (uint32_t i = p; i < tri_count; i += 3)
            link_to(m, &part->tris, i);
        link_to(m, &shape->parts, part->node.index);
    }
    return shape;
}

static uint32_t add_plain_shape(maker *m)
{
    kerf_tri_group *group = add_named(m, KERF_KIND_TRI);
    for (kerf_attribute which = 0; which < KERF_ATTRIBUTE_COUNT; which++)
        group->tracks[which].group = add_group(m, which);
    group->tris.count = 2 + pick(m, ELEMENTS - 1);
    group->tris.items = allocate(m, group->tris.count, sizeof(kerf_tri));
    for (uint32_t i = 0; i < group->tris.count; i++)
        group->tris.items[i] = make_tri(m, i);
    if (pick(m, 4) == 0)
        add_morph(m, group);
    return add_shape(m, &group->node, group->tris.count)->node.index;
}

static void fill_records(maker *m, kerf_anim *anim, uint32_t count)
{
    anim->records.count = count;
    anim->records.items = allocate(m, count, sizeof(kerf_anim_record));
    for (uint32_t i = 0; i < count; i++) {
        kerf_anim_record *record = &anim->records.items[i];
        fill(m, record->translate, 3, -3, 3);
        fill(m, record->rotate, 3, -2, 2);
        fill(m, record->scale, 3, 0.7, 1.3);
        record->frame = i * 4;
        record->ease = pick(m, 4) ? KERF_EASE_LINEAR : pick(m, 4) * 2;
    }
}

static void fill_channel(maker *m, kerf_anim *anim, kerf_channel channel, uint32_t curve)
{
    anim->channel_flags |= 1u << channel;
    anim->channels[channel].count = 3;
    anim->channels[channel].items = allocate(m, 3, sizeof(kerf_channel_key));
    for (uint32_t i = 0; i < 3; i++) {
        kerf_channel_key *key = &anim->channels[channel].items[i];
        *key = (kerf_channel_key){curve, i * 6};
        fill(m, key->value, channel == KERF_CHANNEL_TRANSLATION ? 3 : 1, -2, 2);
        fill(m, key->tangent, channel == KERF_CHANNEL_TRANSLATION ? 3 : 1, -0.3, 0.3);
    }
}

static uint32_t add_anim(maker *m)
{
    kerf_anim *anim = add_named(m, KERF_KIND_ANIM);
    uint32_t kind = pick(m, 6);
    anim->frame_rate = 1 + pick(m, 2);
    anim->loop = pick(m, 4) == 0;
    anim->type = kind == 0 ? KERF_ANIM_FULL : kind == 1 ? KERF_ANIM_KEYS : KERF_ANIM_STATIC;
    fill_records(m, anim, kind == 0 ? 5 : kind == 1 ? 4 : kind != 2);
    if (kind == 2) {
        fill_channel(m, anim, KERF_CHANNEL_TRANSLATION, KERF_CURVE_HERMITE);
        fill_channel(m, anim, KERF_CHANNEL_ROTATE_X + pick(m, 3), pick(m, 2) * KERF_CURVE_LINEAR);
    }
    return anim->node.index;
}

static void add_coll(maker *m, kerf_obj *obj)
{
    kerf_coll *coll = add_named(m, KERF_KIND_COLL);
    FILL(m->scene, coll->volumes, kerf_volume,
         {KERF_NO_LINK,
          KERF_COLL_POINT + pick(m, 5),
          {1, 2, 3},
          {0, 1, 0},
          2,
          3,
          {1, 1, 2},
          KERF_NO_LINK});
    obj->coll = coll->node.index;
}

static kerf_obj *add_random_obj(maker *m)
{
    static const uint32_t modes[] = {KERF_RENDER_OPAQUE, KERF_RENDER_CUTOUT,
                                     KERF_RENDER_TRANSLUCENT};
    kerf_obj *obj = add_named(m, KERF_KIND_OBJ);
    uint32_t shape_count = kerf_scene_count(m->scene, KERF_KIND_SHAPE);
    obj->anim = add_anim(m);
    obj->group = pick(m, 9);
    obj->render.priority = modes[pick(m, 3)];
    obj->mat = pick(m, 3) ? KERF_NO_LINK : pick(m, MAT_COUNT);
    if (pick(m, 4)) {
        obj->type = KERF_OBJ_3D;
        obj->shape = shape_count && pick(m, 4) == 0 ? pick(m, shape_count) : add_plain_shape(m);
    }
    if (pick(m, 3) == 0)
        add_coll(m, obj);
    return obj;
}

static kerf_obj *add_root(maker *m)
{
    kerf_obj *obj = add_random_obj(m);
    link_to(m, &m->scene->objs, obj->node.index);
    return obj;
}

static void add_oddities(maker *m, kerf_obj *parent)
{
    FILL(m->scene, parent->lods, kerf_lod, {30, add_random_obj(m)->node.index},
         {90, add_random_obj(m)->node.index});
    kerf_obj *hidden = add_random_obj(m);
    hidden->active = 0;
    link_to(m, &parent->children, hidden->node.index);
    kerf_obj *board = add_root(m);
    kerf_anim *facing = add_named(m, KERF_KIND_ANIM);
    facing->type = KERF_ANIM_BILLBOARD;
    FILL(m->scene, facing->records, kerf_anim_record, {.lookat = 0, .upper = KERF_NO_LINK});
    board->anim = facing->node.index;
    board->shape = add_plain_shape(m);
    board->type = KERF_OBJ_BILLBOARD;
}

/* Gives its two Joints. */
static void add_chain(maker *m, kerf_ref *joints)
{
    kerf_chain_node *root = add_named(m, KERF_KIND_CHAIN_ROOT),
                    *end = add_named(m, KERF_KIND_EFFECTOR);
    kerf_chain_node *first = add_named(m, KERF_KIND_JOINT), *second = add_named(m, KERF_KIND_JOINT);
    kerf_anim *reach = add_named(m, KERF_KIND_ANIM);
    fill_channel(m, reach, KERF_CHANNEL_TRANSLATION, KERF_CURVE_LINEAR);
    root->joint = first->node.index;
    first->joint = second->node.index;
    second->effector = end->node.index;
    second->type = KERF_JOINT_SECOND;
    first->length = second->length = 2;
    end->anim = reach->node.index;
    link_to(m, &end->children, add_random_obj(m)->node.index);
    link_to(m, &m->scene->chain_roots, root->node.index);
    joints[0] = (kerf_ref){KERF_KIND_JOINT, first->node.index};
    joints[1] = (kerf_ref){KERF_KIND_JOINT, second->node.index};
}

/* A bone's copy of `bind`, moved by a rigid bind matrix of its own. */
static kerf_bone make_bone(maker *m, kerf_ref node, const kerf_bone *bind, float weight)
{
    kerf_bone bone = *bind;
    float numbers[7];
    fill(m, numbers, 7, -1, 1);
    affine inverse = affine_compose((affine_parts){
        v3_load(numbers),
        quaternion_normalize((quaternion){numbers[3], numbers[4], numbers[5], numbers[6]}),
        {1, 1, 1}});
    bone.node = node;
    bone.groups[KERF_VTX] = add_group(m, KERF_VTX);
    const kerf_values *from = kerf_scene_get(m->scene, KERF_KIND_VTX, bind->groups[KERF_VTX]);
    kerf_values *to = kerf_scene_get(m->scene, KERF_KIND_VTX, bone.groups[KERF_VTX]);
    float weights[ELEMENTS];
    for (size_t i = 0; i < ELEMENTS; i++) {
        v3_store(to->items + 3 * i, affine_point(&inverse, v3_load(from->items + 3 * i)));
        weights[i] = 50 + weight * (float)i;
    }
    bone.weights = add_values(m->scene, KERF_KIND_WEIGHT, weights, ELEMENTS);
    return bone;
}

static void add_skin(maker *m, kerf_ref first, kerf_ref second, bool is_weighted)
{
    kerf_skin *skin = add_named(m, is_weighted ? KERF_KIND_ENVELOPE : KERF_KIND_CLUSTER);
    kerf_bone bind = {.external = {KERF_NO_LINK, KERF_NO_LINK}};
    for (kerf_attribute which = 0; which < KERF_ST; which++)
        bind.groups[which] = add_group(m, which);
    kerf_bone bones[] = {make_bone(m, first, &bind, 5), make_bone(m, second, &bind, -5)};
    kerf_skin_part parts[3];
    for (int i = 0; i < 3; i++) {
        parts[i] = (kerf_skin_part){.name = KERF_NO_LINK, .st = add_group(m, KERF_ST)};
        parts[i].bones.count = i < 2 ? 1 : 2;
        parts[i].bones.items =
            copy_into(m->scene, bones + i % 2, parts[i].bones.count * sizeof *bones);
    }
    FILL(m->scene, skin->parts[KERF_SKIN_RIGID], kerf_skin_part, parts[0], parts[1]);
    if (is_weighted)
        FILL(m->scene, skin->parts[KERF_SKIN_WEIGHTED], kerf_skin_part, parts[2]);
    skin->tris.count = ELEMENTS;
    skin->tris.items = allocate(m, ELEMENTS, sizeof(kerf_skin_tri));
    for (uint32_t i = 0; i < ELEMENTS; i++) {
        kerf_skin_tri *tri = &skin->tris.items[i];
        tri->tri = make_tri(m, i);
        tri->face = (kerf_skin_source){KERF_SKIN_RIGID, 0, KERF_NO_LINK};
        for (int k = 0; k < 3; k++)
            tri->corners[k] =
                is_weighted && pick(m, 2)
                    ? (kerf_skin_source){KERF_SKIN_WEIGHTED, 0, tri->tri.corners[k].vtx}
                    : (kerf_skin_source){KERF_SKIN_RIGID, pick(m, 2), KERF_NO_LINK};
    }
    kerf_obj *holder = add_root(m);
    holder->type = KERF_OBJ_3D;
    holder->shape = add_shape(m, &skin->node, ELEMENTS)->node.index;
}

static void add_stage(maker *m)
{
    kerf_light *light = add_named(m, KERF_KIND_LIGHT);
    light->type = pick(m, 2);
    fill(m, light->ambient, 3, 0, 0.5);
    light->lamps.count = pick(m, 4);
    light->lamps.items = allocate(m, 3, sizeof(kerf_lamp));
    for (int i = 0; i < 3; i++) {
        fill(m, light->lamps.items[i].color, 3, 0, 1);
        fill(m, light->lamps.items[i].vector, 3, -5, 5);
    }
    link_to(m, &m->scene->lights, light->node.index);
    kerf_cam *cam = add_named(m, KERF_KIND_CAM);
    cam->type = pick(m, 2);
    cam->eye = add_root(m)->node.index;
    cam->lookat = 0;
    fill(m, &cam->fovy, 1, 20, 90);
    link_to(m, &m->scene->cams, cam->node.index);
    kerf_env *env = add_named(m, KERF_KIND_ENV);
    env->fill_color = pick(m, 1 << 24);
    link_to(m, &m->scene->envs, env->node.index);
}

kerf_scene *random_scene(uint64_t seed)
{
    maker m = {kerf_scene_create(NULL), seed};
    require(m.scene);
    for (int i = 0; i < MAT_COUNT; i++)
        add_mat(&m);
    kerf_obj *objs[8] = {add_root(&m)};
    uint32_t count = 3 + pick(&m, 6);
    for (uint32_t i = 1; i < count; i++) {
        objs[i] = add_random_obj(&m);
        link_to(&m, pick(&m, 4) ? &objs[pick(&m, i)]->children : &m.scene->objs,
                objs[i]->node.index);
    }
    /* One Anim has the whole length. */
    kerf_anim *longest = kerf_scene_get(m.scene, KERF_KIND_ANIM, objs[0]->anim);
    longest->type = KERF_ANIM_KEYS;
    longest->frame_rate = 1;
    longest->channel_flags = longest->channels[KERF_CHANNEL_TRANSLATION].count = 0;
    fill_records(&m, longest, LAST_TICK / 4 + 1);
    if (pick(&m, 2))
        add_oddities(&m, objs[pick(&m, count)]);
    add_stage(&m);
    kerf_ref bones[] = {{KERF_KIND_OBJ, 1}, {KERF_KIND_OBJ, 2}};
    if (pick(&m, 2))
        add_skin(&m, bones[0], bones[1], false);
    if (pick(&m, 2))
        add_chain(&m, bones);
    if (pick(&m, 3))
        add_skin(&m, bones[0], bones[1], true);
    kerf_error error;
    assert_ok(kerf_scene_finish(m.scene, &error), &error);
    return m.scene;
}
