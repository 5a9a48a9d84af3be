/* A bound on spelling out what an input shares. Many Objs can link one Shape, and many nodes one
 * accessor, so a small file can stand for any amount of work. Whatever is done again for each use
 * is paid for first, in bytes made or read. */
#ifndef KERF_SCENE_ALLOWANCE_H
#define KERF_SCENE_ALLOWANCE_H

#include "scene/store.h"

/* 1 GiB, and 64 bytes for each of `input_size`. */
typedef struct allowance {
    uint64_t input_size, spent;
} allowance;

/* What a triangle costs each time that it is copied, and what it does with a skin. */
enum { TRIANGLE_COST = 64, SKINNED_TRIANGLE_COST = 256 };

static inline allowance allowance_of_scene(const kerf_scene *scene)
{
    return (allowance){store_of(scene)->input_size};
}

/* False, with nothing spent, if too little is left. */
static inline bool allowance_spend(allowance *self, uint64_t count, uint64_t size)
{
    uint64_t left = (1u << 30) + 64 * self->input_size - self->spent;
    if (size > 0 && count > left / size)
        return false;
    self->spent += count * size;
    return true;
}

static inline uint64_t shape_cost(const kerf_scene *scene, const kerf_shape *shape)
{
    uint64_t each = shape->geometry.kind == KERF_KIND_TRI ? TRIANGLE_COST : SKINNED_TRIANGLE_COST;
    return each * kerf_shape_tri_count(scene, shape) + TRIANGLE_COST * (uint64_t)shape->parts.count;
}

/* `what` is a string literal. */
#define FAIL_ALLOWANCE(error, what)                                                                \
    FAIL(error, KERF_ERROR_LIMIT,                                                                  \
         what " would pass the limit of 1 GiB plus 64 times the input's size")

#endif
