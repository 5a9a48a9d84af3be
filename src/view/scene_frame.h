/* Drawing one frame of a posed scene. */
#ifndef KERF_VIEW_SCENE_FRAME_H
#define KERF_VIEW_SCENE_FRAME_H

#include "draw/mixer.h"
#include "view/scene_stock.h"

/* An Obj that is to be drawn. */
typedef struct frame_item {
    uint32_t place;
    const kerf_obj *obj;
    const kerf_shape *shape;
    uint32_t priority;
    kerf_blend blend;
    double distance;
} frame_item;

typedef struct scene_frame {
    const kerf_host *host;
    const kerf_scene *scene;
    kerf_pose *pose;
    scene_stock stock;
    mixer mixer;
    draw_setting setting; /* The viewer sets its size and its camera. */
    const kerf_light *light;
    draw_mesh scratch; /* For the background and for Colls. */
    ARRAY(frame_item) items;
    bool wireframe, colls;
    uint64_t triangle_count; /* Of the last frame. */
} scene_frame;

/* The box around all that is shown in the pose as it is now. */
kerf_status scene_frame_bounds(scene_frame *self, box3 *bounds, kerf_error *error);

kerf_status scene_frame_draw(scene_frame *self, double seconds, kerf_error *error);

/* Makes ready the mixer and the lights for one Mat of an item, which may be NULL. */
kerf_status scene_frame_look(scene_frame *self, const frame_item *item, const kerf_mat *mat,
                             draw_material *material, kerf_error *error);
/* A lamp by the camera stands in for a `light` that is NULL. */
void scene_frame_set_light(scene_frame *self, const kerf_light *light);
/* Also sends the picture, and sets the transform from st to its coordinates. `tex` may be NULL. */
kerf_status scene_frame_texture(scene_frame *self, const kerf_tex *tex, draw_texture *texture,
                                float transform[4], kerf_error *error);

/* Draws the outlines of the Colls, or with `bounds`, only widens that to hold them. */
kerf_status scene_frame_colls(scene_frame *self, box3 *bounds, kerf_error *error);

#endif
