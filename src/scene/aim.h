/* Rotations that point axes at things. Axes are numbered 0 for x, 1 for y and 2 for z. */
#ifndef KERF_SCENE_AIM_H
#define KERF_SCENE_AIM_H

#include "geom/matrix.h"

/* Points `axis` along `direction`, and `second_axis` as near to `second_direction` as it then can.
 * Whatever those leave open, by being zero or parallel, stays as near to `rest` as it can. */
quaternion aim_rotation(quaternion rest, int axis, kerf_vec3 direction, int second_axis,
                        kerf_vec3 second_direction);

/* The angles by which two bones reach a point `reach` away, or come as near as they can: that of
 * the first from the line to the point, and that of the second from the first. */
typedef struct bend {
    double first, second;
} bend;

bend bend_to_reach(double first_length, double second_length, double reach);

static inline quaternion rotation_inverse(quaternion a)
{
    return (quaternion){-a.x, -a.y, -a.z, a.w};
}

#endif
