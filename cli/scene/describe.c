#include "graph.h"

#include <kerf/pose.h>

#include <stdio.h>

static void describe_count(char *text, size_t size, uint32_t count, const char *thing)
{
    snprintf(text, size, "%u %s%s", count, thing, count == 1 ? "" : "s");
}

static void describe_values(const kerf_values *values, char *text, size_t size)
{
    static const char *const things[] = {
        "position",      "face colour", "vertex colour", "face normal",
        "vertex normal", "point",       "weight",
    };
    describe_count(text, size, values->count, things[values->node.kind - KERF_KIND_VTX]);
}

static void describe_mat(const kerf_mat *mat, char *text, size_t size)
{
    snprintf(text, size, "%s, %s", mat->shade & ~KERF_SHADE_SMOOTH ? "lit" : "unlit",
             mat->shade & KERF_SHADE_SMOOTH ? "smooth" : "flat");
}

static void describe_tex(const kerf_tex *tex, char *text, size_t size)
{
    static const char *const forms[] = {"I", "IA", "CI", "YUV", "RGB", "RGBA"};
    uint32_t form = tex->format & 0xFF, depth = tex->format >> 8 & 0xF;
    snprintf(text, size, "%u x %u %s%u%s", tex->width, tex->height,
             form < COUNT_OF(forms) ? forms[form] : "?", depth ? depth * 8 : 4,
             tex->anim ? ", animated" : "");
}

static void describe_anim(const kerf_anim *anim, char *text, size_t size)
{
    double seconds = kerf_anim_duration(anim);
    const char *constrained = anim->channel_flags >> KERF_CHANNEL_COUNT ? ", constrained" : "";
    if (seconds > 0)
        snprintf(text, size, "%.0f frames, %.3g s%s", seconds * 60 / MAX(anim->frame_rate, 1),
                 seconds, constrained);
    else
        snprintf(text, size, "%s%s", anim->type == KERF_ANIM_BILLBOARD ? "billboard" : "static",
                 constrained);
}

static void describe_coll(const kerf_coll *coll, char *text, size_t size)
{
    if (coll->volumes.count == 1)
        snprintf(text, size, "%s", kerf_volume_type_name(coll->volumes.items[0].type));
    else
        describe_count(text, size, coll->volumes.count, "volume");
}

static void describe_obj(const kerf_obj *obj, char *text, size_t size)
{
    if (!obj->active)
        snprintf(text, size, "inactive");
    else if (obj->lods.count)
        snprintf(text, size, "%u levels of detail", obj->lods.count);
}

void describe_node(const kerf_scene_node *node, char *text, size_t size)
{
    const void *whole = node;
    *text = 0;
    if (node->kind >= KERF_KIND_VTX && node->kind <= KERF_KIND_WEIGHT)
        describe_values(whole, text, size);
    switch (node->kind) {
    case KERF_KIND_SCENE:
        snprintf(text, size, "NIFF %u.0", ((const kerf_scene *)whole)->version >> 8 & 0xFF);
        break;
    case KERF_KIND_LIGHT:
        describe_count(text, size, ((const kerf_light *)whole)->lamps.count, "lamp");
        break;
    case KERF_KIND_TRI:
        describe_count(text, size, ((const kerf_tri_group *)whole)->tris.count, "triangle");
        break;
    case KERF_KIND_ENVELOPE:
    case KERF_KIND_CLUSTER:
        describe_count(text, size, ((const kerf_skin *)whole)->tris.count, "triangle");
        break;
    case KERF_KIND_PART:
        describe_count(text, size, ((const kerf_part *)whole)->tris.count, "triangle");
        break;
    case KERF_KIND_OBJ: describe_obj(whole, text, size); break;
    case KERF_KIND_MAT: describe_mat(whole, text, size); break;
    case KERF_KIND_TEX: describe_tex(whole, text, size); break;
    case KERF_KIND_ANIM: describe_anim(whole, text, size); break;
    case KERF_KIND_COLL: describe_coll(whole, text, size); break;
    default: break;
    }
}
