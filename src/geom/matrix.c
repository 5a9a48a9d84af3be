#include "geom/matrix.h"

static quaternion quaternion_mix(quaternion a, double of_a, quaternion b, double of_b)
{
    return (quaternion){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                        a.w * of_a + b.w * of_b};
}

static double quaternion_dot(quaternion a, quaternion b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

quaternion quaternion_about(kerf_vec3 axis, double radians)
{
    kerf_vec3 part = v3_scale(axis, sin(radians / 2));
    return (quaternion){part.x, part.y, part.z, cos(radians / 2)};
}

quaternion quaternion_multiply(quaternion a, quaternion b)
{
    kerf_vec3 u = v3(a.x, a.y, a.z), v = v3(b.x, b.y, b.z);
    kerf_vec3 part = v3_add_scaled(v3_add_scaled(v3_cross(u, v), v, a.w), u, b.w);
    return (quaternion){part.x, part.y, part.z, a.w * b.w - v3_dot(u, v)};
}

quaternion quaternion_normalize(quaternion a)
{
    double length = sqrt(quaternion_dot(a, a));
    if (!(length > 0))
        return QUATERNION_IDENTITY;
    return (quaternion){a.x / length, a.y / length, a.z / length, a.w / length};
}

quaternion quaternion_slerp(quaternion a, quaternion b, double t)
{
    double cosine = quaternion_dot(a, b), sign = cosine < 0 ? -1 : 1;
    double angle = acos(clamp(cosine * sign, 0, 1));
    if (angle < 1e-6) /* The sines would vanish. */
        return quaternion_normalize(quaternion_mix(a, 1 - t, b, sign * t));
    return quaternion_normalize(quaternion_mix(a, sin((1 - t) * angle), b, sign * sin(t * angle)));
}

kerf_vec3 quaternion_rotate(quaternion rotation, kerf_vec3 a)
{
    kerf_vec3 axis = v3(rotation.x, rotation.y, rotation.z);
    kerf_vec3 twice = v3_scale(v3_cross(axis, a), 2);
    return v3_add(v3_add_scaled(a, twice, rotation.w), v3_cross(axis, twice));
}

/* The inverse's transpose, times the determinant. */
static affine cofactors(const affine *m)
{
    return (affine){v3_cross(m->y, m->z), v3_cross(m->z, m->x), v3_cross(m->x, m->y), {0, 0, 0}};
}

kerf_vec3 affine_normal(const affine *m, kerf_vec3 normal)
{
    affine c = cofactors(m);
    return v3_scale(v3_normalize(affine_direction(&c, normal)), affine_determinant(m) < 0 ? -1 : 1);
}

affine affine_multiply(const affine *a, const affine *b)
{
    return (affine){affine_direction(a, b->x), affine_direction(a, b->y), affine_direction(a, b->z),
                    affine_point(a, b->origin)};
}

bool affine_invert(const affine *m, affine *inverse)
{
    double factor = 1 / affine_determinant(m);
    if (!isfinite(factor))
        return false;
    affine c = cofactors(m);
    affine result = {v3_scale(v3(c.x.x, c.y.x, c.z.x), factor),
                     v3_scale(v3(c.x.y, c.y.y, c.z.y), factor),
                     v3_scale(v3(c.x.z, c.y.z, c.z.z), factor),
                     {0, 0, 0}};
    result.origin = v3_scale(affine_direction(&result, m->origin), -1);
    *inverse = result;
    return true;
}

affine affine_compose(affine_parts parts)
{
    return (affine){quaternion_rotate(parts.rotation, v3(parts.scale.x, 0, 0)),
                    quaternion_rotate(parts.rotation, v3(0, parts.scale.y, 0)),
                    quaternion_rotate(parts.rotation, v3(0, 0, parts.scale.z)), parts.translation};
}

/* Starts from the largest component, so that nothing small is divided by (Shepperd, 1978). */
static quaternion rotation_of_axes(kerf_vec3 x, kerf_vec3 y, kerf_vec3 z)
{
    quaternion scaled;
    if (x.x + y.y + z.z > 0)
        scaled = (quaternion){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    else if (x.x >= y.y && x.x >= z.z)
        scaled = (quaternion){1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y};
    else if (y.y >= z.z)
        scaled = (quaternion){y.x + x.y, 1 - x.x + y.y - z.z, z.y + y.z, z.x - x.z};
    else
        scaled = (quaternion){z.x + x.z, z.y + y.z, 1 - x.x - y.y + z.z, x.y - y.x};
    return quaternion_normalize(scaled);
}

affine_parts affine_decompose(const affine *m)
{
    double mirror = affine_determinant(m) < 0 ? -1 : 1;
    kerf_vec3 scale = v3(mirror * v3_length(m->x), v3_length(m->y), v3_length(m->z));
    kerf_vec3 x = v3_scale(v3_normalize(m->x), mirror);
    kerf_vec3 y = v3_normalize(m->y), z = v3_normalize(m->z);
    /* An axis scaled to nothing has no direction of its own. */
    if (scale.x == 0)
        x = v3_cross(y, z);
    else if (scale.y == 0)
        y = v3_cross(z, x);
    else if (scale.z == 0)
        z = v3_cross(x, y);
    return (affine_parts){m->origin, rotation_of_axes(x, y, z), scale};
}
