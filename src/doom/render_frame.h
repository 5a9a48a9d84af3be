/* The state of one frame, which the walk (render_walk.c) and its walls (render_wall.c) share. */
#ifndef KERF_DOOM_RENDER_FRAME_H
#define KERF_DOOM_RENDER_FRAME_H

#include "doom/render.h"

/* Planes past this many share one record, which can only make a hopeless count higher. */
enum { KEPT_PLANES = 1024 };

/* A visplane holds one run of rows in each column, so what matters is which columns it has used. */
typedef struct visplane {
    uint8_t used[SCREEN_WIDTH];
} visplane;

typedef struct far_child {
    const int32_t *box;
    uint32_t child;
} far_child;

struct renderer {
    const render_map *map;
    render_view view;
    kerf_point ahead;
    int32_t eye_height;
    render_load load;

    /* The rows still open in each column lie between these two. */
    int32_t above[SCREEN_WIDTH], below[SCREEN_WIDTH];
    uint64_t open_columns[SCREEN_WIDTH / 64]; /* A bit for each that no solid wall has closed. */

    uint32_t frame_number;
    struct first_plane {
        uint32_t frame_number, index;
    } * first_planes; /* For each of the map's planes. */
    visplane planes[KEPT_PLANES];

    /* The subsector being drawn. A plane is NULL if the eye cannot see that side of it. */
    const render_sector *sector;
    visplane *plane[2];

    ARRAY(far_child) waiting;
};

visplane *frame_new_plane(renderer *self);

/* Accounts for the piece of a seg from column `first` up to `end`. */
void frame_draw_wall(renderer *self, const render_seg *seg, int first, int end);

#endif
