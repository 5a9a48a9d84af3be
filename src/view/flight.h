/* A camera that flies over a terrain, at a speed that follows its height above the ground. */
#ifndef KERF_VIEW_FLIGHT_H
#define KERF_VIEW_FLIGHT_H

#include "draw/canvas.h"
#include "draw/painter.h"

#include <kerf/view.h>

typedef struct flight {
    const kerf_terrain *terrain;
    kerf_vec3 eye;
    kerf_vec3
        heading;  /* Level, and of unit length. It is carried along, so the poles are ordinary. */
    double pitch; /* In radians above level. */
    double clearance; /* Above the ground. */
} flight;

kerf_status flight_start(flight *self, const kerf_terrain *terrain,
                         const kerf_view_options *options, kerf_error *error);
kerf_status flight_steer(flight *self, const canvas_input *input, kerf_error *error);
draw_camera flight_camera(const flight *self);

#endif
