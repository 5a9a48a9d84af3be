/* Which fields of each kind of node are links. Fields that a node's own flags put out of use are
 * left out, since real files keep junk in them. */
#include "scene/store.h"

typedef struct link_visitor {
    void (*visit)(void *user, const kerf_link *link);
    void *user;
} link_visitor;

static void one(const link_visitor *v, const char *field, kerf_kind kind, const uint32_t *value)
{
    if (*value != KERF_NO_LINK)
        v->visit(v->user, &(kerf_link){field, kind, value});
}

static void many(const link_visitor *v, const char *field, kerf_kind kind, const kerf_links *links)
{
    for (uint32_t i = 0; i < links->count; i++)
        one(v, field, kind, &links->items[i]);
}

static void external(const link_visitor *v, const kerf_external *link)
{
    one(v, "external_file_name_index", KERF_KIND_EXTERNAL_NAME, &link->file);
    one(v, "external_name_index", KERF_KIND_EXTERNAL_NAME, &link->name);
}

/* An external node stands in for a link, so it counts only where that is empty. */
static void stand_in(const link_visitor *v, const kerf_external *link, uint32_t own_link)
{
    if (own_link == KERF_NO_LINK)
        external(v, link);
}

static void externals(const link_visitor *v, const kerf_externals *links)
{
    for (uint32_t i = 0; i < links->count; i++)
        external(v, &links->items[i]);
}

/* A kind that the field may not have is passed as KERF_KIND_COUNT, for validation to refuse. */
static void ref(const link_visitor *v, const char *field, const kerf_ref *link, bool kind_fits)
{
    if (kind_fits)
        one(v, field, link->kind, &link->index);
    else if (link->index != KERF_NO_LINK)
        one(v, "kind_of_node", KERF_KIND_COUNT, &link->kind);
}

static void branch_ref(const link_visitor *v, const char *field, const kerf_ref *link)
{
    ref(v, field, link, kind_is_branch(link->kind));
}

static void scene_links(const link_visitor *v, const kerf_scene *scene)
{
    many(v, "obj_link", KERF_KIND_OBJ, &scene->objs);
    many(v, "chain_root_link", KERF_KIND_CHAIN_ROOT, &scene->chain_roots);
    many(v, "light_link", KERF_KIND_LIGHT, &scene->lights);
    many(v, "cam_link", KERF_KIND_CAM, &scene->cams);
    many(v, "env_link", KERF_KIND_ENV, &scene->envs);
    externals(v, &scene->external_objs);
    externals(v, &scene->external_envs);
    externals(v, &scene->external_cams);
    externals(v, &scene->external_lights);
}

static void env_links(const link_visitor *v, const kerf_env *env)
{
    one(v, "bg_sprite_img", KERF_KIND_TEX, &env->background);
    one(v, "bg_sprite_depth", KERF_KIND_TEX, &env->background_depth);
}

static void cam_links(const link_visitor *v, const kerf_cam *cam)
{
    one(v, "eye_obj", KERF_KIND_OBJ, &cam->eye);
    one(v, "lookat_obj", KERF_KIND_OBJ, &cam->lookat);
    one(v, "up_obj", KERF_KIND_OBJ, &cam->up);
    stand_in(v, &cam->external_eye, cam->eye);
    stand_in(v, &cam->external_lookat, cam->lookat);
    stand_in(v, &cam->external_up, cam->up);
}

static void obj_links(const link_visitor *v, const kerf_obj *obj)
{
    one(v, "shape_link", KERF_KIND_SHAPE, &obj->shape);
    one(v, "anim_link", KERF_KIND_ANIM, &obj->anim);
    one(v, "mat_link", KERF_KIND_MAT, &obj->mat);
    one(v, "coll_link", KERF_KIND_COLL, &obj->coll);
    for (uint32_t i = 0; i < obj->lods.count; i++)
        one(v, "lod_link", KERF_KIND_OBJ, &obj->lods.items[i].obj);
    many(v, "child_link", KERF_KIND_OBJ, &obj->children);
    many(v, "chain_root_link", KERF_KIND_CHAIN_ROOT, &obj->chain_roots);
    for (uint32_t i = 0; i < obj->external_lods.count; i++)
        external(v, &obj->external_lods.items[i].external);
    externals(v, &obj->external_children);
}

static void shape_links(const link_visitor *v, const kerf_shape *shape)
{
    uint32_t kind = shape->geometry.kind;
    ref(v, "tri_link", &shape->geometry,
        kind == KERF_KIND_TRI || kind == KERF_KIND_ENVELOPE || kind == KERF_KIND_CLUSTER);
    one(v, "mat_link", KERF_KIND_MAT, &shape->mat);
    many(v, "part_link", KERF_KIND_PART, &shape->parts);
    stand_in(v, &shape->external_mat, shape->mat);
}

static const char *const GROUP_FIELDS[KERF_ATTRIBUTE_COUNT] = {
    "vtx_group", "tri_color_group", "vtx_color_group", "tri_nv_group", "vtx_nv_group", "st_group",
};

static void tri_group_links(const link_visitor *v, const kerf_tri_group *group)
{
    for (int i = 0; i < KERF_ATTRIBUTE_COUNT; i++) {
        const kerf_track *track = &group->tracks[i];
        if (track->morph == KERF_MORPH_NONE)
            one(v, GROUP_FIELDS[i], KERF_KIND_VTX + i, &track->group);
        else
            many(v, GROUP_FIELDS[i], KERF_KIND_VTX + i, &track->groups);
    }
}

static void skin_part_links(const link_visitor *v, const kerf_skin_part *part, int type)
{
    one(v, "name_index", KERF_KIND_NAME, &part->name);
    for (int i = 0; type == KERF_SKIN_MORPH && i < 2; i++) {
        branch_ref(v, "node_index", &part->hinge[i]);
        stand_in(v, &part->external_hinge[i], part->hinge[i].index);
    }
    for (uint32_t i = 0; i < part->bones.count; i++) {
        const kerf_bone *bone = &part->bones.items[i];
        bool is_external = i + part->external_count >= part->bones.count;
        if (type == KERF_SKIN_RIGID || (type == KERF_SKIN_WEIGHTED && !is_external))
            branch_ref(v, "node_index", &bone->node);
        if (type == KERF_SKIN_RIGID)
            stand_in(v, &bone->external, bone->node.index);
        if (type == KERF_SKIN_WEIGHTED && is_external)
            external(v, &bone->external);
        if (type == KERF_SKIN_WEIGHTED)
            one(v, "weight_group", KERF_KIND_WEIGHT, &bone->weights);
        for (int a = 0; a < KERF_ST; a++)
            one(v, GROUP_FIELDS[a], KERF_KIND_VTX + a, &bone->groups[a]);
    }
    one(v, GROUP_FIELDS[KERF_ST], KERF_KIND_ST, &part->st);
}

static void skin_links(const link_visitor *v, const kerf_skin *skin)
{
    for (int type = 0; type < KERF_SKIN_TYPE_COUNT; type++)
        for (uint32_t i = 0; i < skin->parts[type].count; i++)
            skin_part_links(v, &skin->parts[type].items[i], type);
}

static void part_links(const link_visitor *v, const kerf_part *part)
{
    if (part->mat != KERF_USE_SHAPE_MAT)
        one(v, "mat_index", KERF_KIND_MAT, &part->mat);
}

static void mat_links(const link_visitor *v, const kerf_mat *mat)
{
    many(v, "tex_index", KERF_KIND_TEX, &mat->texs);
    if (mat->shade & KERF_SHADE_LOCAL_LIGHT) {
        one(v, "local_light_index", KERF_KIND_LIGHT, &mat->light);
        stand_in(v, &mat->external_light, mat->light);
    }
    externals(v, &mat->external_texs);
}

static void tex_links(const link_visitor *v, const kerf_tex *tex)
{
    for (uint32_t i = 0; i < tex->pictures.count; i++) {
        const kerf_tex_picture *picture = &tex->pictures.items[i];
        one(v, "img_index", tex->uses_palette ? KERF_KIND_CI_IMG : KERF_KIND_TEX_IMG,
            &picture->image);
        if (tex->uses_palette)
            one(v, "color_palette_index", KERF_KIND_PALETTE, &picture->palette);
    }
    externals(v, &tex->external_images);
    externals(v, &tex->external_palettes);
}

static void anim_links(const link_visitor *v, const kerf_anim *anim)
{
    for (uint32_t i = 0; i < anim->records.count; i++) {
        const kerf_anim_record *record = &anim->records.items[i];
        if (!record_is_billboard(anim, record))
            continue;
        one(v, "lookat_obj_index", KERF_KIND_OBJ, &record->lookat);
        one(v, "upper_obj_index", KERF_KIND_OBJ, &record->upper);
    }
    for (int i = 0; i < KERF_CONSTRAINT_COUNT; i++) {
        if (!anim_is_constrained(anim, i))
            continue;
        branch_ref(v, "constraint_node", &anim->targets[i]);
        stand_in(v, &anim->external_targets[i], anim->targets[i].index);
    }
}

static void coll_links(const link_visitor *v, const kerf_coll *coll)
{
    for (uint32_t i = 0; i < coll->volumes.count; i++) {
        const kerf_volume *volume = &coll->volumes.items[i];
        one(v, "name_index", KERF_KIND_NAME, &volume->name);
        if (volume->type == KERF_COLL_TERRAIN)
            one(v, "shape_index", KERF_KIND_SHAPE, &volume->shape);
    }
}

static void switch_links(const link_visitor *v, const kerf_switch *choice)
{
    if (choice->kind >= KERF_KIND_COUNT) /* The two specifications disagree about this field. */
        return;
    one(v, "default_link_index", choice->kind, &choice->default_link);
    for (uint32_t i = 0; i < choice->cases.count; i++)
        one(v, "case_dest_index", choice->kind, &choice->cases.items[i].link);
}

static void chain_links(const link_visitor *v, const kerf_chain_node *chain)
{
    one(v, "anim_index", KERF_KIND_ANIM, &chain->anim);
    one(v, "joint_index", KERF_KIND_JOINT, &chain->joint);
    one(v, "effector_index", KERF_KIND_EFFECTOR, &chain->effector);
    many(v, "obj_index", KERF_KIND_OBJ, &chain->children);
    externals(v, &chain->external_children);
}

void kerf_scene_node_links(const kerf_scene_node *node,
                           void (*visit)(void *user, const kerf_link *link), void *user)
{
    const link_visitor v = {visit, user};
    const void *whole = node;
    one(&v, "name_index", KERF_KIND_NAME, &node->name);
    switch (node->kind) {
    case KERF_KIND_SCENE: scene_links(&v, whole); break;
    case KERF_KIND_ENV: env_links(&v, whole); break;
    case KERF_KIND_CAM: cam_links(&v, whole); break;
    case KERF_KIND_OBJ: obj_links(&v, whole); break;
    case KERF_KIND_SHAPE: shape_links(&v, whole); break;
    case KERF_KIND_TRI: tri_group_links(&v, whole); break;
    case KERF_KIND_PART: part_links(&v, whole); break;
    case KERF_KIND_MAT: mat_links(&v, whole); break;
    case KERF_KIND_TEX: tex_links(&v, whole); break;
    case KERF_KIND_ANIM: anim_links(&v, whole); break;
    case KERF_KIND_COLL: coll_links(&v, whole); break;
    case KERF_KIND_SWITCH: switch_links(&v, whole); break;
    case KERF_KIND_ENVELOPE:
    case KERF_KIND_CLUSTER: skin_links(&v, whole); break;
    case KERF_KIND_CHAIN_ROOT:
    case KERF_KIND_JOINT:
    case KERF_KIND_EFFECTOR: chain_links(&v, whole); break;
    default: break;
    }
}
