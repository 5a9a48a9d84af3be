#include "view/orbit.h"

static const double FIELD_DEGREES = 40, MARGIN = 1.05;
static const double TURN_PER_DRAG = PI, TURN_PER_SECOND = 1.5, ZOOM_PER_NOTCH = 0.85;
static const double RADII_PER_SECOND = 0.25, HURRY = 4;
/* How near the view may come to the axis that it turns about, in radians. */
static const double LEAST_TILT = 0.01;

orbit orbit_around(box3 all, double aspect)
{
    sphere3 whole = {box3_center(all), fmax(v3_distance(all.min, all.max) / 2, 1e-9)};
    kerf_vec3 back = v3_normalize(v3(0.45, 0.4, 1));
    kerf_vec3 right = v3_normalize(v3_cross(v3(0, 1, 0), back)), up = v3_cross(back, right);
    kerf_vec3 half = v3_sub(all.max, whole.center);
    double slope = tan(FIELD_DEGREES * RADIANS_PER_DEGREE / 2), distance = whole.radius;
    for (int i = 0; i < 8; i++) {
        kerf_vec3 corner = v3_multiply(half, v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
        double spread = fmax(fabs(v3_dot(corner, right)) / aspect, fabs(v3_dot(corner, up)));
        distance = fmax(distance, v3_dot(corner, back) + MARGIN * spread / slope);
    }
    return (orbit){v3_add_scaled(whole.center, back, distance),
                   whole.center,
                   {0, 1, 0},
                   FIELD_DEGREES,
                   0,
                   whole};
}

/* The world's axis that a level camera has for its vertical: y, or z in files from Blender. */
static kerf_vec3 vertical_of(kerf_vec3 right, kerf_vec3 up)
{
    if (fabs(right.y) < 0.01 && up.y > 0)
        return v3(0, 1, 0);
    return fabs(right.z) < 0.01 && up.z > 0 ? v3(0, 0, 1) : up;
}

bool orbit_steer(orbit *self, const canvas_input *input)
{
    const bool *held = input->held;
    double step = TURN_PER_SECOND * input->seconds;
    double turn = (held[KEY_LEFT] - held[KEY_RIGHT]) * step - input->drag_x * TURN_PER_DRAG;
    double tilt = (held[KEY_UP] - held[KEY_DOWN]) * step - input->drag_y * TURN_PER_DRAG;
    kerf_vec3 walk = v3(held['d'] - held['a'], held['e'] - held['q'], held['s'] - held['w']);
    if (!turn && !tilt && !input->wheel && !input->pan_x && !input->pan_y && !v3_length(walk))
        return false;

    double distance = v3_distance(self->eye, self->target);
    kerf_vec3 back = v3_normalize(v3_sub(self->eye, self->target));
    kerf_vec3 right = v3_normalize(v3_cross(self->up, back)), up = v3_cross(back, right);
    self->up = vertical_of(right, self->up);
    double height = self->flat_height > 0
                        ? self->flat_height
                        : 2 * distance * tan(self->field_degrees * RADIANS_PER_DEGREE / 2);
    walk = v3_scale(walk, self->whole.radius * RADII_PER_SECOND * input->seconds *
                              (held[KEY_SHIFT] ? HURRY : 1));
    walk = v3_add_scaled(walk, v3(-input->pan_x, input->pan_y, 0), height);
    self->target = affine_point(&(affine){right, up, back, self->target}, walk);

    double from_top = acos(clamp(v3_dot(back, self->up), -1, 1));
    tilt = clamp(from_top + tilt, LEAST_TILT, PI - LEAST_TILT) - from_top;
    back = quaternion_rotate(quaternion_about(right, tilt), back);
    back = quaternion_rotate(quaternion_about(self->up, turn), back);
    double zoom = pow(ZOOM_PER_NOTCH, input->wheel);
    self->flat_height *= zoom;
    self->eye = v3_add_scaled(self->target, back, fmax(distance * zoom, self->whole.radius * 1e-5));
    return true;
}

draw_camera orbit_camera(const orbit *self)
{
    double reach = v3_distance(self->eye, self->whole.center) + self->whole.radius;
    return (draw_camera){self->eye,    v3_sub(self->target, self->eye),
                         self->up,     self->field_degrees,
                         reach * 1e-4, self->flat_height,
                         reach * 2};
}
