/* The format manual's own case, built as any user of the library would build it. */
#include "base/error.h"
#include "geom/vector.h"

#include <kerf/scene.h>

enum { SLICES = 32, STACKS = 16, IMAGE_SIZE = 32, SQUARE_SIZE = 4 };
enum { VTX_COUNT = SLICES * (STACKS - 1) + 2, TRI_COUNT = 2 * SLICES * (STACKS - 1) };

/* Rings run from the south pole, ring 0, to the north. Slices share positions across the seam. */
static uint32_t vtx_at(uint32_t ring, uint32_t slice)
{
    return ring == 0        ? 0
           : ring == STACKS ? VTX_COUNT - 1
                            : 1 + (ring - 1) * SLICES + slice % SLICES;
}

static kerf_corner corner_at(uint32_t ring, uint32_t slice)
{
    uint32_t vtx = vtx_at(ring, slice);
    return (kerf_corner){.vtx = vtx, .st = ring * (SLICES + 1) + slice, .normal = vtx};
}

static void fill_points(kerf_values *const groups[])
{
    for (uint32_t ring = 0; ring <= STACKS; ring++)
        for (uint32_t slice = 0; slice <= SLICES; slice++) {
            double up = PI * ring / STACKS, around = 2 * PI * (slice % SLICES) / SLICES;
            double radius = ring % STACKS ? sin(up) : 0;
            kerf_vec3 point = v3(radius * sin(around), -cos(up), radius * cos(around));
            kerf_corner corner = corner_at(ring, slice);
            v3_store(groups[KERF_VTX]->items + 3 * corner.vtx, point);
            v3_store(groups[KERF_VTX_NORMAL]->items + 3 * corner.normal, point);
            groups[KERF_ST]->items[2 * corner.st] = (float)slice / SLICES;
            groups[KERF_ST]->items[2 * corner.st + 1] = (float)ring / STACKS;
        }
    for (int i = 0; i < 4; i++)
        groups[KERF_TRI_COLOR]->items[i] = groups[KERF_VTX_COLOR]->items[i] = 1;
}

static void put_tri(kerf_tri_group *group, kerf_values *const groups[], kerf_corner a,
                    kerf_corner b, kerf_corner c)
{
    const float *points = groups[KERF_VTX]->items;
    uint32_t index = group->tris.count++;
    group->tris.items[index] = (kerf_tri){.normal = index, .corners = {a, b, c}};
    kerf_vec3 cross = triangle_cross(v3_load(points + 3 * a.vtx), v3_load(points + 3 * b.vtx),
                                     v3_load(points + 3 * c.vtx));
    v3_store(groups[KERF_TRI_NORMAL]->items + 3 * index, v3_normalize(cross));
}

static kerf_tri_group *add_tris(kerf_scene *scene)
{
    static const uint32_t counts[KERF_ATTRIBUTE_COUNT] = {
        VTX_COUNT, 1, 1, TRI_COUNT, VTX_COUNT, (SLICES + 1) * (STACKS + 1),
    };
    kerf_tri_group *group = kerf_scene_add(scene, KERF_KIND_TRI, "sphere_tris");
    kerf_tri *tris = kerf_scene_allocate(scene, TRI_COUNT, sizeof *tris);
    if (!group || !tris)
        return NULL;
    kerf_values *groups[KERF_ATTRIBUTE_COUNT];
    for (int i = 0; i < KERF_ATTRIBUTE_COUNT; i++) {
        groups[i] = kerf_scene_add_values(scene, KERF_KIND_VTX + i, NULL, counts[i]);
        if (!groups[i])
            return NULL;
        group->tracks[i].group = groups[i]->node.index;
    }
    fill_points(groups);
    group->tris.items = tris;
    for (uint32_t ring = 0; ring < STACKS; ring++)
        for (uint32_t slice = 0; slice < SLICES; slice++) {
            kerf_corner low = corner_at(ring, slice), high = corner_at(ring + 1, slice + 1);
            if (ring > 0)
                put_tri(group, groups, low, corner_at(ring, slice + 1), high);
            if (ring + 1 < STACKS)
                put_tri(group, groups, low, high, corner_at(ring + 1, slice));
        }
    return group;
}

/* A chequer, blue in the north and orange in the south, so that a flipped image shows. */
static kerf_tex *add_tex(kerf_scene *scene)
{
    static const uint8_t colors[3][4] = {
        {248, 248, 240, 255}, {40, 104, 200, 255}, {232, 112, 32, 255}};
    uint8_t pixels[IMAGE_SIZE * IMAGE_SIZE * 4];
    for (size_t i = 0; i < sizeof pixels; i++) {
        size_t x = i / 4 % IMAGE_SIZE, y = i / 4 / IMAGE_SIZE;
        bool is_dark = (x / (SQUARE_SIZE / 2) + y / SQUARE_SIZE) % 2;
        pixels[i] = colors[is_dark ? 1 + (y >= IMAGE_SIZE / 2) : 0][i % 4];
    }
    kerf_tex *tex = kerf_scene_add(scene, KERF_KIND_TEX, "chequer");
    if (!tex || !kerf_tex_set_pixels(scene, tex, IMAGE_SIZE, IMAGE_SIZE, pixels))
        return NULL;
    tex->wrap_t = KERF_WRAP_CLAMP << 8;
    return tex;
}

static kerf_mat *add_mat(kerf_scene *scene)
{
    kerf_tex *tex = add_tex(scene);
    kerf_mat *mat = tex ? kerf_scene_add(scene, KERF_KIND_MAT, "sphere_mat") : NULL;
    if (!mat || !kerf_scene_link(scene, &mat->texs, tex->node.index))
        return NULL;
    mat->shade = KERF_SHADE_SCENE_LIGHT | KERF_SHADE_SMOOTH;
    mat->combiner.color[0] = KERF_SOURCE_TEX0;
    mat->combiner.alpha[0] = KERF_SOURCE_TEX0 << KERF_SOURCE_ALPHA_SHIFT;
    mat->fog_combiner = mat->combiner;
    return mat;
}

static kerf_coll *add_coll(kerf_scene *scene)
{
    kerf_volume *volume = kerf_scene_allocate(scene, 1, sizeof *volume);
    kerf_coll *coll = volume ? kerf_scene_add(scene, KERF_KIND_COLL, "sphere_coll") : NULL;
    if (!coll)
        return NULL;
    *volume = (kerf_volume){.name = coll->node.name, .type = KERF_COLL_SPHERE, .radius = 1};
    coll->volumes.items = volume;
    coll->volumes.count = 1;
    return coll;
}

static bool add_light(kerf_scene *scene)
{
    kerf_lamp *lamp = kerf_scene_allocate(scene, 1, sizeof *lamp);
    kerf_light *light = lamp ? kerf_scene_add(scene, KERF_KIND_LIGHT, "light") : NULL;
    if (!light)
        return false;
    *lamp = (kerf_lamp){.color = {0.75f, 0.75f, 0.75f}, .vector = {-0.36f, 0.48f, 0.8f}};
    light->ambient[0] = light->ambient[1] = light->ambient[2] = 0.25f;
    light->lamps.items = lamp;
    light->lamps.count = 1;
    return kerf_scene_link(scene, &scene->lights, light->node.index);
}

static bool add_sphere(kerf_scene *scene)
{
    kerf_obj *obj = kerf_scene_add(scene, KERF_KIND_OBJ, "sphere");
    kerf_shape *shape = kerf_scene_add(scene, KERF_KIND_SHAPE, "sphere_shape");
    kerf_anim *anim = kerf_scene_add_static_anim(scene, "sphere_anim");
    kerf_tri_group *tris = add_tris(scene);
    kerf_mat *mat = add_mat(scene);
    kerf_coll *coll = add_coll(scene);
    if (!obj || !shape || !anim || !tris || !mat || !coll)
        return false;
    shape->geometry.index = tris->node.index;
    shape->mat = obj->mat = mat->node.index;
    obj->type = KERF_OBJ_3D;
    obj->shape = shape->node.index;
    obj->anim = anim->node.index;
    obj->coll = coll->node.index;
    return kerf_scene_link(scene, &scene->objs, obj->node.index);
}

kerf_status kerf_scene_example(const kerf_host *host, kerf_scene **scene, kerf_error *error)
{
    kerf_scene *made = kerf_scene_create(host);
    const kerf_name *name = made ? kerf_scene_add(made, KERF_KIND_NAME, "example") : NULL;
    if (name)
        made->node.name = name->node.index;
    bool built = name && add_sphere(made) && add_light(made);
    kerf_status status = built ? kerf_scene_finish(made, error) : FAIL_NO_MEMORY(error);
    if (status != KERF_OK)
        kerf_scene_free(made);
    *scene = status == KERF_OK ? made : NULL;
    return status;
}
