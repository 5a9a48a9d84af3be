/* A scene's meshes and textures on the graphics card, each sent when it is first wanted. */
#ifndef KERF_VIEW_SCENE_STOCK_H
#define KERF_VIEW_SCENE_STOCK_H

#include "draw/painter.h"
#include "geom/bounds.h"
#include "scene/allowance.h"
#include "scene/pose.h"

/* A run of a mesh's indices. */
typedef struct shape_batch {
    uint32_t mat; /* KERF_NO_LINK: whichever the Obj hands down. */
    uint32_t first, count;
} shape_batch;

typedef struct shape_model {
    draw_mesh mesh;
    box3 bounds;
    ARRAY(shape_batch) batches;
    uint32_t *indices; /* Sorted by Mat. */
    bool deforms;      /* Then the mesh is in the world, as the last Obj to want it holds it. */
    bool is_paid_for;
} shape_model;

typedef struct scene_stock {
    const kerf_host *host;
    const kerf_pose *pose;
    shape_model *models;     /* By Shape. */
    draw_texture **pictures; /* By Tex, then by picture. */
    allowance left;          /* After a frame that draws every Obj and sends every picture. */
} scene_stock;

/* What it costs to have the card draw anything at all. */
enum { DRAW_COST = 1024 };

/* Fails if such a frame would pass the allowance. */
kerf_status scene_stock_open(scene_stock *self, const kerf_host *host, const kerf_pose *pose,
                             kerf_error *error);
/* Accepts a zeroed one. What is on the card goes with the canvas. */
void scene_stock_close(scene_stock *self);

/* Pays from `left` for drawing `shape` once more in a frame. */
bool scene_stock_afford(scene_stock *self, const kerf_shape *shape, allowance *left);

/* The model of `shape`, and where the Obj at `place` puts it. Good until the next call. */
kerf_status scene_stock_model(scene_stock *self, uint32_t place, const kerf_shape *shape,
                              const shape_model **model, affine *placement, kerf_error *error);

/* Top row first. Zero if `tex` is NULL or has no such picture. */
kerf_status scene_stock_texture(scene_stock *self, const kerf_tex *tex, uint32_t picture,
                                draw_texture *texture, kerf_error *error);

#endif
