/* A camera that circles a point. */
#ifndef KERF_VIEW_ORBIT_H
#define KERF_VIEW_ORBIT_H

#include "draw/canvas.h"
#include "draw/painter.h"
#include "geom/bounds.h"

typedef struct orbit {
    kerf_vec3 eye, target, up;
    double field_degrees;
    double flat_height; /* If set, the view is orthographic and this tall. */
    sphere3 whole;      /* Around all that there is to see. */
} orbit;

/* From in front, above and to the right, with `all` in a picture of that shape. */
orbit orbit_around(box3 all, double aspect);

/* False if the input asks for no movement. */
bool orbit_steer(orbit *self, const canvas_input *input);

draw_camera orbit_camera(const orbit *self);

#endif
