/* What each kind of node is called, how large it is, and how it starts out. */
#include "scene/store.h"

static const struct {
    const char *name;
    size_t size;
    uint32_t width;
} KINDS[KERF_KIND_COUNT] = {
    [KERF_KIND_SCENE] = {"Scene", sizeof(kerf_scene)},
    [KERF_KIND_ENV] = {"Env", sizeof(kerf_env)},
    [KERF_KIND_CAM] = {"Cam", sizeof(kerf_cam)},
    [KERF_KIND_LIGHT] = {"Light", sizeof(kerf_light)},
    [KERF_KIND_OBJ] = {"Obj", sizeof(kerf_obj)},
    [KERF_KIND_SHAPE] = {"Shape", sizeof(kerf_shape)},
    [KERF_KIND_TRI] = {"Tri", sizeof(kerf_tri_group)},
    [KERF_KIND_VTX] = {"Vtx", sizeof(kerf_values), 3},
    [KERF_KIND_TRI_COLOR] = {"Color", sizeof(kerf_values), 4},
    [KERF_KIND_VTX_COLOR] = {"Color", sizeof(kerf_values), 4},
    [KERF_KIND_TRI_NORMAL] = {"Vector", sizeof(kerf_values), 3},
    [KERF_KIND_VTX_NORMAL] = {"Vector", sizeof(kerf_values), 3},
    [KERF_KIND_ST] = {"St", sizeof(kerf_values), 2},
    [KERF_KIND_WEIGHT] = {"Weight", sizeof(kerf_values), 1},
    [KERF_KIND_PART] = {"Part", sizeof(kerf_part)},
    [KERF_KIND_MAT] = {"Mat", sizeof(kerf_mat)},
    [KERF_KIND_TEX] = {"Tex", sizeof(kerf_tex)},
    [KERF_KIND_TEX_IMG] = {"TexImg", sizeof(kerf_tex_img)},
    [KERF_KIND_CI_IMG] = {"CiImg", sizeof(kerf_ci_img)},
    [KERF_KIND_PALETTE] = {"ColorPalette", sizeof(kerf_palette)},
    [KERF_KIND_ANIM] = {"Anim", sizeof(kerf_anim)},
    [KERF_KIND_COLL] = {"Coll", sizeof(kerf_coll)},
    [KERF_KIND_SWITCH] = {"Switch", sizeof(kerf_switch)},
    [KERF_KIND_ENVELOPE] = {"Envelope", sizeof(kerf_skin)},
    [KERF_KIND_CLUSTER] = {"Cluster", sizeof(kerf_skin)},
    [KERF_KIND_CHAIN_ROOT] = {"ChainRoot", sizeof(kerf_chain_node)},
    [KERF_KIND_JOINT] = {"Joint", sizeof(kerf_chain_node)},
    [KERF_KIND_EFFECTOR] = {"Effector", sizeof(kerf_chain_node)},
    [KERF_KIND_NAME] = {"Name", sizeof(kerf_name)},
    [KERF_KIND_EXTERNAL_NAME] = {"ExternalName", sizeof(kerf_name)},
};

const char *kerf_kind_name(kerf_kind kind)
{
    return (uint32_t)kind < KERF_KIND_COUNT ? KINDS[kind].name : "unknown";
}

const char *kerf_volume_type_name(uint32_t type)
{
    static const char *const names[] = {"point", "circle", "sphere", "cylinder", "box"};
    if (type >= KERF_COLL_POINT && type <= KERF_COLL_BOX)
        return names[type - KERF_COLL_POINT];
    return type == KERF_COLL_TERRAIN ? "terrain" : "none";
}

uint32_t kind_width(kerf_kind kind)
{
    return (uint32_t)kind < KERF_KIND_COUNT ? KINDS[kind].width : 0;
}

size_t node_size(kerf_kind kind)
{
    return KINDS[kind].size;
}

static void default_scene(kerf_scene *scene)
{
    const uint32_t unregistered_maker = 0xFF000000;
    scene->version = unregistered_maker | KERF_NIFF_2_0;
    scene->video = KERF_VIDEO_NTSC | KERF_VIDEO_DITHER | KERF_VIDEO_DIVOT;
}

static void default_env(kerf_env *env)
{
    env->fog_far = 1000;
    env->fill_depth = 0x00FFFC00;
    env->background = env->background_depth = KERF_NO_LINK;
}

static void default_cam(kerf_cam *cam)
{
    cam->near_clip = 1;
    cam->far_clip = 1000;
    cam->right_clip = cam->top_clip = 1;
    cam->left_clip = cam->bottom_clip = -1;
    cam->fovy = 45;
    cam->aspect = 4.0f / 3;
    cam->scale = 1;
    cam->lookat = cam->eye = cam->up = KERF_NO_LINK;
    cam->external_lookat = cam->external_eye = cam->external_up = NO_EXTERNAL;
}

static void default_obj(kerf_obj *obj)
{
    obj->active = 1;
    obj->render.priority = obj->fog_render.priority = KERF_RENDER_OPAQUE;
    obj->fog_render.two_cycles = 1;
    obj->shape = obj->mat = obj->anim = obj->coll = obj->parent = KERF_NO_LINK;
}

static void default_shape(kerf_shape *shape)
{
    shape->flags = KERF_SHAPE_ANTIALIAS | KERF_SHAPE_Z_BUFFER | KERF_SHAPE_CULL_BACK;
    shape->geometry = (kerf_ref){KERF_KIND_TRI, KERF_NO_LINK};
    shape->mat = KERF_NO_LINK;
    shape->external_mat = NO_EXTERNAL;
}

static void default_tri_group(kerf_tri_group *group)
{
    for (int i = 0; i < KERF_ATTRIBUTE_COUNT; i++)
        group->tracks[i].group = KERF_NO_LINK;
}

static void default_part(kerf_part *part)
{
    part->mat = KERF_USE_SHAPE_MAT;
    part->tri_group = KERF_NO_LINK;
}

static void default_mat(kerf_mat *mat)
{
    mat->shade = KERF_SHADE_SMOOTH;
    mat->combiner = mat->fog_combiner = (kerf_combiner){
        .color = {KERF_SOURCE_PRIM, KERF_NO_LINK},
        .alpha = {KERF_SOURCE_PRIM << KERF_SOURCE_ALPHA_SHIFT, KERF_NO_LINK},
        .prim = {1, 1, 1, 1},
    };
    mat->light = KERF_NO_LINK;
    mat->external_light = NO_EXTERNAL;
    for (int i = 0; i < 4; i++)
        mat->ambient[i] = mat->diffuse[i] = 1;
}

static void default_tex(kerf_tex *tex)
{
    tex->format = KERF_TEX_RGBA | KERF_TEX_16;
    tex->filter = KERF_FILTER_BILINEAR;
    tex->perspective_correct = 1;
}

static void default_anim(kerf_anim *anim)
{
    anim->frame_rate = 1;
    anim->rotate_order = KERF_ROTATE_XYZ;
    anim->header_size = 48;
    for (int i = 0; i < KERF_CONSTRAINT_COUNT; i++) {
        anim->targets[i] = NO_REF;
        anim->external_targets[i] = NO_EXTERNAL;
    }
}

static void default_switch(kerf_switch *choice)
{
    choice->kind = KERF_KIND_OBJ;
    choice->default_link = KERF_NO_LINK;
}

static void default_chain_node(kerf_chain_node *chain)
{
    chain->anim = chain->joint = chain->effector = KERF_NO_LINK;
    chain->plane_normal[2] = 1;
}

void node_set_defaults(kerf_scene_node *node)
{
    void *whole = node;
    node->name = KERF_NO_LINK;
    switch (node->kind) {
    case KERF_KIND_SCENE: default_scene(whole); break;
    case KERF_KIND_ENV: default_env(whole); break;
    case KERF_KIND_CAM: default_cam(whole); break;
    case KERF_KIND_OBJ: default_obj(whole); break;
    case KERF_KIND_SHAPE: default_shape(whole); break;
    case KERF_KIND_TRI: default_tri_group(whole); break;
    case KERF_KIND_PART: default_part(whole); break;
    case KERF_KIND_MAT: default_mat(whole); break;
    case KERF_KIND_TEX: default_tex(whole); break;
    case KERF_KIND_ANIM: default_anim(whole); break;
    case KERF_KIND_SWITCH: default_switch(whole); break;
    case KERF_KIND_CHAIN_ROOT:
    case KERF_KIND_JOINT:
    case KERF_KIND_EFFECTOR: default_chain_node(whole); break;
    case KERF_KIND_NAME:
    case KERF_KIND_EXTERNAL_NAME: ((kerf_name *)whole)->text = ""; break;
    default: break;
    }
}
