/* Short ways to build scenes in tests. Any failure ends the test. */
#ifndef KERF_TESTS_SCENE_MAKING_H
#define KERF_TESTS_SCENE_MAKING_H

#include "geom/vector.h"
#include "scene/anim.h"
#include "scene/combiner.h"
#include "support/testing.h"

#include <kerf/pose.h>

/* Gives a KERF_ARRAY a copy of the listed items. */
#define FILL(scene, array, type, ...)                                                              \
    ((array).count = sizeof((type[]){__VA_ARGS__}) / sizeof(type),                                 \
     (array).items = copy_into(scene, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})))

#define VALUES(scene, kind, ...)                                                                   \
    add_values(scene, kind, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float))

#define assert_at(point, x, y, z) check_at(point, v3(x, y, z), __FILE__, __LINE__)

void check_at(kerf_vec3 point, kerf_vec3 expected, const char *file, int line);

static inline kerf_vec3 v3_of(const double *values)
{
    return v3(values[0], values[1], values[2]);
}

void *copy_into(kerf_scene *scene, const void *items, size_t size);
void *add_node(kerf_scene *scene, kerf_kind kind);
uint32_t add_values(kerf_scene *scene, kerf_kind kind, const float *items, size_t float_count);

/* An Obj with a static Anim, under `parent` or else the Scene. */
kerf_obj *add_obj(kerf_scene *scene, kerf_obj *parent, kerf_vec3 position);
kerf_anim *anim_of(const kerf_scene *scene, const kerf_obj *obj);

/* A Shape of `count` triangles, from three corners each. */
kerf_shape *add_soup(kerf_scene *scene, const float *corners, uint32_t count);

/* Finishes the scene first. */
kerf_pose *pose_of(kerf_scene *scene);
/* Where a point of a node's own space lies in the world. */
kerf_vec3 point_of(const kerf_pose *pose, const void *node, kerf_vec3 point);

/* cmocka fixtures: `*state` is an empty scene. */
int open_scene(void **state);
int close_scene(void **state);
#define scene_test(name) cmocka_unit_test_setup_teardown(name, open_scene, close_scene)

#endif
