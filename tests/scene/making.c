#include "scene/making.h"

#include <string.h>

void check_at(kerf_vec3 point, kerf_vec3 expected, const char *file, int line)
{
    if (!(v3_distance(point, expected) < 1e-5))
        fail_at(file, line, "(%g, %g, %g) is not (%g, %g, %g)", point.x, point.y, point.z,
                expected.x, expected.y, expected.z);
}

void *copy_into(kerf_scene *scene, const void *items, size_t size)
{
    void *copy = kerf_scene_allocate(scene, size, 1);
    require(copy);
    return memcpy(copy, items, size);
}

void *add_node(kerf_scene *scene, kerf_kind kind)
{
    void *node = kerf_scene_add(scene, kind, NULL);
    require(node);
    return node;
}

uint32_t add_values(kerf_scene *scene, kerf_kind kind, const float *items, size_t float_count)
{
    kerf_values *values =
        kerf_scene_add_values(scene, kind, items, (uint32_t)(float_count / kind_width(kind)));
    require(values);
    return values->node.index;
}

kerf_obj *add_obj(kerf_scene *scene, kerf_obj *parent, kerf_vec3 position)
{
    kerf_obj *obj = add_node(scene, KERF_KIND_OBJ);
    kerf_anim *anim = kerf_scene_add_static_anim(scene, NULL);
    require(anim &&
            kerf_scene_link(scene, parent ? &parent->children : &scene->objs, obj->node.index));
    obj->anim = anim->node.index;
    v3_store(anim->records.items->translate, position);
    return obj;
}

kerf_anim *anim_of(const kerf_scene *scene, const kerf_obj *obj)
{
    return kerf_scene_get(scene, KERF_KIND_ANIM, obj->anim);
}

kerf_shape *add_soup(kerf_scene *scene, const float *corners, uint32_t count)
{
    kerf_tri_group *group = add_node(scene, KERF_KIND_TRI);
    group->tracks[KERF_VTX].group = add_values(scene, KERF_KIND_VTX, corners, 9 * count);
    group->tris.count = count;
    require(group->tris.items = kerf_scene_allocate(scene, count, sizeof(kerf_tri)));
    for (uint32_t i = 0; i < 3 * count; i++)
        group->tris.items[i / 3].corners[i % 3].vtx = i;
    kerf_shape *shape = add_node(scene, KERF_KIND_SHAPE);
    shape->geometry.index = group->node.index;
    return shape;
}

kerf_pose *pose_of(kerf_scene *scene)
{
    kerf_error error;
    kerf_pose *pose;
    assert_ok(kerf_scene_finish(scene, &error), &error);
    assert_ok(kerf_pose_create(scene, &pose, &error), &error);
    return pose;
}

kerf_vec3 point_of(const kerf_pose *pose, const void *node, kerf_vec3 point)
{
    const kerf_scene_node *head = node;
    const double *m = kerf_pose_place(pose, kerf_pose_find(pose, head->kind, head->index))->world;
    kerf_vec3 result = v3_add_scaled(v3_of(m + 12), v3_of(m), point.x);
    return v3_add_scaled(v3_add_scaled(result, v3_of(m + 4), point.y), v3_of(m + 8), point.z);
}

int open_scene(void **state)
{
    *state = kerf_scene_create(NULL);
    return *state ? 0 : -1;
}

int close_scene(void **state)
{
    kerf_scene_free(*state);
    return 0;
}
