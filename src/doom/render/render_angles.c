#include "doom/render/render_angles.h"

#include "base/host.h"

#include <math.h>

static const double TURN = 6.283185307179586;

kerf_point angle_direction(binary_angle angle)
{
    double radians = (angle % QUARTER_TURN) * (TURN / 0x1p32);
    double square = radians * radians, sine = 1, cosine = 1;
    for (int power = 20; power > 0; power -= 2) {
        sine = 1 - sine * square / (power * (power + 1));
        cosine = 1 - cosine * square / (power * (power - 1));
    }
    kerf_point direction = {cosine, sine * radians};
    for (uint32_t quarter = angle / QUARTER_TURN; quarter > 0; quarter--)
        direction = (kerf_point){-direction.y, direction.x};
    return direction;
}

static double tangent(binary_angle angle)
{
    kerf_point direction = angle_direction(angle);
    return direction.y / direction.x;
}

/* The engine's tangents are those of the middle of each fine step, cut to 16.16. */
static int64_t fine_tangent(uint32_t step)
{
    return (int64_t)(65536 *
                     tangent((step << FINE_SHIFT) + (1u << (FINE_SHIFT - 1)) - QUARTER_TURN));
}

void angle_tables_fill(angle_tables *self)
{
    /* Cut to 24 bits, so that the last digit of atan() does not matter. */
    for (int slope = 0; slope < SLOPES; slope++)
        self->of_slope[slope] = (uint32_t)(atan((double)slope / SLOPES) / TURN * 0x1p24) << 8;
    self->of_slope[SLOPES] = QUARTER_TURN / 2;

    const int64_t centre = (int64_t)SCREEN_WIDTH / 2 << 16;
    int64_t focal_length = (centre << 16) / fine_tangent(FINE_HALF_TURN * 3 / 4);
    int unseen = SCREEN_WIDTH; /* Columns from here rightwards have their ray. */
    for (uint32_t step = 0; step < FINE_HALF_TURN; step++) {
        int64_t column = (centre - ((fine_tangent(step) * focal_length) >> 16) + 0xFFFF) >> 16;
        self->column[step] = (int16_t)MAX(0, MIN(column, SCREEN_WIDTH));
        for (; unseen >= 0 && unseen >= column; unseen--) {
            self->half_field = (step << FINE_SHIFT) - QUARTER_TURN;
            self->leftward[unseen] = tangent(self->half_field);
        }
    }
}
