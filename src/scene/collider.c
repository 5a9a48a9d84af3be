#include "scene/collider.h"

#include "scene/pose.h"

static bool add_bodies(kerf_collider *collider, uint32_t place)
{
    const kerf_scene_node *node = collider->pose->states[place].place.branch.node;
    const kerf_coll *coll =
        node->kind == KERF_KIND_OBJ
            ? kerf_scene_get(collider->pose->scene, KERF_KIND_COLL, ((const kerf_obj *)node)->coll)
            : NULL;
    for (uint32_t i = 0; coll && i < coll->volumes.count; i++)
        if (volume_has_shape(&coll->volumes.items[i]) &&
            !ARRAY_PUSH(collider->host, &collider->bodies,
                        (body){place, node->index, i, &coll->volumes.items[i]}))
            return false;
    return true;
}

/* Objs that only move a Shape share one index of it, and queries go into its space. */
static bool place_terrain(kerf_collider *collider, body *b, const affine *world)
{
    const kerf_pose *pose = collider->pose;
    const kerf_shape *shape = kerf_scene_get(pose->scene, KERF_KIND_SHAPE, b->volume->shape);
    if (!shape)
        return true;
    tri_index *index = &collider->shape_indexes[shape->node.index];
    uint32_t place = KERF_NO_LINK;
    b->world = *world;
    if (shape_deforms(pose->scene, shape) || !affine_invert(world, &b->inverse)) {
        index = &b->own_index;
        place = b->place;
        b->world = b->inverse = AFFINE_IDENTITY;
    }
    if (!index->tris && !tri_index_build(pose, place, shape, index)) {
        tri_index_free(collider->host, index);
        return false;
    }
    b->terrain = index;
    if (!box3_is_empty(index->bounds))
        b->bounds = box3_transform(index->bounds, &b->world);
    return true;
}

static bool place_body(kerf_collider *collider, body *b)
{
    const place_state *state = &collider->pose->states[b->place];
    tri_index_free(collider->host, &b->own_index);
    b->bounds = box3_empty();
    if (!state->place.shown)
        return true;
    if (b->volume->type == KERF_COLL_TERRAIN)
        return place_terrain(collider, b, &state->world);
    b->placed = volume_place(b->volume, &state->world);
    b->bounds = volume_bounds(&b->placed);
    return true;
}

static box3 box_of_body(const void *bodies, uint32_t index)
{
    return ((const body *)bodies)[index].bounds;
}

kerf_status kerf_collider_update(kerf_collider *collider, kerf_error *error)
{
    bvh_free(collider->host, &collider->tree);
    for (size_t i = 0; i < collider->bodies.count; i++)
        if (!place_body(collider, &collider->bodies.items[i]))
            return FAIL_NO_MEMORY(error);
    if (bvh_build(collider->host, box_of_body, collider->bodies.items,
                  (uint32_t)collider->bodies.count, &collider->tree))
        return KERF_OK;
    bvh_free(collider->host, &collider->tree);
    return FAIL_NO_MEMORY(error);
}

kerf_status kerf_collider_create(const kerf_pose *pose, kerf_collider **collider, kerf_error *error)
{
    const kerf_host *host = scene_host(pose->scene);
    kerf_collider *made = memory_zeroed(host, 1, sizeof *made);
    *collider = NULL;
    if (!made)
        return FAIL_NO_MEMORY(error);
    made->pose = pose;
    made->host = host;
    made->shape_count = kerf_scene_count(pose->scene, KERF_KIND_SHAPE);
    made->shape_indexes = memory_zeroed(host, made->shape_count, sizeof(tri_index));
    bool ok = made->shape_indexes != NULL;
    for (uint32_t i = 0; ok && i < pose->count; i++)
        ok = add_bodies(made, i);
    kerf_status status = ok ? kerf_collider_update(made, error) : FAIL_NO_MEMORY(error);
    if (status == KERF_OK)
        *collider = made;
    else
        kerf_collider_free(made);
    return status;
}

void kerf_collider_free(kerf_collider *collider)
{
    if (!collider)
        return;
    const kerf_host *host = collider->host;
    for (size_t i = 0; i < collider->bodies.count; i++)
        tri_index_free(host, &collider->bodies.items[i].own_index);
    for (uint32_t i = 0; collider->shape_indexes && i < collider->shape_count; i++)
        tri_index_free(host, &collider->shape_indexes[i]);
    ARRAY_FREE(host, &collider->bodies);
    memory_free(host, collider->shape_indexes);
    bvh_free(host, &collider->tree);
    memory_free(host, collider);
}
