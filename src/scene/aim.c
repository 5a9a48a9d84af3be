#include "scene/aim.h"

static kerf_vec3 axis_of(quaternion rotation, int axis)
{
    return quaternion_rotate(rotation, v3(axis == 0, axis == 1, axis == 2));
}

/* The unit vector nearest `a` at right angles to the unit vector `b`; false if there is none. */
static bool across(kerf_vec3 a, kerf_vec3 b, kerf_vec3 *result)
{
    kerf_vec3 rest = v3_add_scaled(a, b, -v3_dot(a, b));
    *result = v3_normalize(rest);
    return v3_length(rest) > 1e-7 * v3_length(a);
}

quaternion aim_rotation(quaternion rest, int axis, kerf_vec3 direction, int second_axis,
                        kerf_vec3 second_direction)
{
    int third_axis = 3 - axis - second_axis;
    double hand = second_axis == (axis + 1) % 3 ? 1 : -1;
    kerf_vec3 axes[3];
    axes[axis] = v3_length(direction) > 0 ? v3_normalize(direction) : axis_of(rest, axis);
    if (!across(second_direction, axes[axis], &axes[second_axis]) &&
        !across(axis_of(rest, second_axis), axes[axis], &axes[second_axis]))
        axes[second_axis] = v3_scale(v3_cross(axis_of(rest, third_axis), axes[axis]), hand);
    axes[third_axis] = v3_scale(v3_cross(axes[axis], axes[second_axis]), hand);
    return affine_decompose(&(affine){axes[0], axes[1], axes[2], {0, 0, 0}}).rotation;
}

bend bend_to_reach(double first_length, double second_length, double reach)
{
    double product = 2 * first_length * second_length;
    if (!(product > 0))
        return (bend){0, 0};
    double squares = first_length * first_length + second_length * second_length;
    double second = acos(clamp((reach * reach - squares) / product, -1, 1));
    return (bend){-atan2(second_length * sin(second), first_length + second_length * cos(second)),
                  second};
}
