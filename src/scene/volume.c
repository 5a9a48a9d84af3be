#include "scene/volume.h"

#include "scene/aim.h"

/* How near a ray must pass a point, as a share of the lengths involved: a few float roundings. */
static const double POINT_TOLERANCE = 1e-6;

static const kerf_vec3 UP = {0, 1, 0};

static affine frame_at(kerf_vec3 origin, kerf_vec3 y, kerf_vec3 x)
{
    return affine_compose(
        (affine_parts){origin, aim_rotation(QUATERNION_IDENTITY, 1, y, 0, x), {1, 1, 1}});
}

static void place_circle(placed_volume *placed, const kerf_volume *volume, const affine *world)
{
    affine own = frame_at(v3(0, 0, 0), v3_load(volume->normal), v3(0, 0, 0));
    kerf_vec3 x = affine_direction(world, own.x), z = affine_direction(world, own.z);
    double radius = fabsf(volume->radius) * fmax(v3_length(x), v3_length(z));
    placed->frame = frame_at(placed->frame.origin, v3_cross(z, x), x);
    placed->half = v3(radius, 0, radius);
}

static void place_box(placed_volume *placed, const affine *world, kerf_vec3 size)
{
    kerf_vec3 x = v3(world->x.x, 0, world->x.z);
    if (!(v3_length(x) > 1e-6 * v3_length(world->x)))
        x = v3_cross(UP, world->z);
    if (v3_length(x) > 0) {
        placed->frame.x = v3_normalize(x);
        placed->frame.z = v3_cross(placed->frame.x, UP);
    }
    placed->half = v3(fabs(size.x) / 2, fabs(size.y) / 2, fabs(size.z) / 2);
}

placed_volume volume_place(const kerf_volume *volume, const affine *world)
{
    placed_volume placed = {volume->type, AFFINE_IDENTITY, {0, 0, 0}};
    placed.frame.origin = affine_point(world, v3_load(volume->center));
    kerf_vec3 scale = v3(v3_length(world->x), v3_length(world->y), v3_length(world->z));
    double radius = fabsf(volume->radius), level_scale = fmax(scale.x, scale.z);
    if (volume->type == KERF_COLL_CIRCLE) {
        place_circle(&placed, volume, world);
    } else if (volume->type == KERF_COLL_SPHERE) {
        placed.half = v3_scale(v3(radius, radius, radius), fmax(level_scale, scale.y));
    } else if (volume->type == KERF_COLL_CYLINDER) {
        double half_height = volume->height * scale.y / 2;
        placed.frame.origin.y += half_height;
        placed.half = v3(radius * level_scale, fabs(half_height), radius * level_scale);
    } else if (volume->type == KERF_COLL_BOX) {
        place_box(&placed, world, v3_multiply(v3_load(volume->size), scale));
    }
    return placed;
}

box3 volume_bounds(const placed_volume *volume)
{
    kerf_vec3 half = volume->half;
    if (volume->type == KERF_COLL_POINT)
        half = v3_scale(v3(1, 1, 1), POINT_TOLERANCE * (1 + v3_length(volume->frame.origin)));
    return box3_transform((box3){v3_scale(half, -1), half}, &volume->frame);
}

static kerf_vec3 direction_in(const affine *frame, kerf_vec3 a)
{
    return v3(v3_dot(a, frame->x), v3_dot(a, frame->y), v3_dot(a, frame->z));
}

/* The stretch of a ray that lies within a solid, with the normals at its ends. */
typedef struct passage {
    contact in, out;
} passage;

static void narrow(passage *p, contact in, contact out)
{
    if (in.distance > p->in.distance)
        p->in = in;
    if (out.distance < p->out.distance)
        p->out = out;
}

/* Keeps what is within `half` of the middle along `axis`. */
static bool clip_to_slab(passage *p, const ray *r, kerf_vec3 axis, double half)
{
    double at = v3_dot(r->origin, axis), speed = v3_dot(r->direction, axis);
    if (speed == 0)
        return fabs(at) <= half;
    double side = speed > 0 ? 1 : -1;
    narrow(p, (contact){(-side * half - at) / speed, v3_scale(axis, -side)},
           (contact){(side * half - at) / speed, v3_scale(axis, side)});
    return true;
}

/* Keeps what is within `radius` of the middle, counting only the axes that are 1 in `axes`. It goes
 * by the nearest approach, since the usual quadratic loses a small ball that is far away. */
static bool clip_to_round(passage *p, const ray *r, kerf_vec3 axes, double radius)
{
    kerf_vec3 origin = v3_multiply(r->origin, axes), direction = v3_multiply(r->direction, axes);
    double speed_squared = v3_dot(direction, direction);
    if (speed_squared == 0)
        return v3_length(origin) <= radius;
    double middle = -v3_dot(origin, direction) / speed_squared;
    kerf_vec3 nearest = v3_add_scaled(origin, direction, middle);
    double spare = radius * radius - v3_dot(nearest, nearest);
    if (!(spare >= 0))
        return false;
    double half = sqrt(spare / speed_squared);
    narrow(p, (contact){middle - half, v3_normalize(v3_add_scaled(nearest, direction, -half))},
           (contact){middle + half, v3_normalize(v3_add_scaled(nearest, direction, half))});
    return true;
}

static bool pass_through(const placed_volume *volume, const ray *r, passage *p)
{
    kerf_vec3 half = volume->half;
    if (volume->type == KERF_COLL_POINT) {
        p->in = p->out = (contact){-v3_dot(r->origin, r->direction), v3_scale(r->direction, -1)};
        return v3_length(v3_add_scaled(r->origin, r->direction, p->in.distance)) <=
               POINT_TOLERANCE * (1 + v3_length(volume->frame.origin));
    }
    if (volume->type == KERF_COLL_SPHERE)
        return clip_to_round(p, r, v3(1, 1, 1), half.x);
    if (volume->type == KERF_COLL_BOX)
        return clip_to_slab(p, r, v3(1, 0, 0), half.x) && clip_to_slab(p, r, UP, half.y) &&
               clip_to_slab(p, r, v3(0, 0, 1), half.z);
    /* A circle is a cylinder of no height. */
    return clip_to_slab(p, r, UP, half.y) && clip_to_round(p, r, v3(1, 0, 1), half.x);
}

bool volume_cast(const placed_volume *volume, const ray *r, contact *result)
{
    const affine *frame = &volume->frame;
    ray local = {direction_in(frame, v3_sub(r->origin, frame->origin)),
                 direction_in(frame, r->direction)};
    passage p = {{-INFINITY}, {INFINITY}};
    if (!pass_through(volume, &local, &p) || !(p.in.distance <= p.out.distance))
        return false;
    *result = p.in.distance >= 0 ? p.in : p.out;
    result->normal = v3_length(result->normal) > 0 ? affine_direction(frame, result->normal)
                                                   : v3_scale(r->direction, -1);
    return result->distance >= 0 && result->distance <= r->reach && isfinite(result->distance);
}

static contact beyond_slab(double at, double half, kerf_vec3 axis)
{
    return (contact){fabs(at) - half, v3_scale(axis, at < 0 ? -1 : 1)};
}

static contact beyond_round(kerf_vec3 at, double radius, kerf_vec3 any_direction)
{
    double length = v3_length(at);
    return (contact){length - radius, length > 0 ? v3_normalize(at) : any_direction};
}

/* Of a solid bounded in up to three directions at right angles, given how far past each it is. */
static contact combine(const contact *sides, int count)
{
    contact farthest = sides[0];
    kerf_vec3 outside = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        outside = v3_add_scaled(outside, sides[i].normal, fmax(sides[i].distance, 0));
        farthest = sides[i].distance > farthest.distance ? sides[i] : farthest;
    }
    return farthest.distance > 0 ? (contact){v3_length(outside), v3_normalize(outside)} : farthest;
}

contact volume_nearest(const placed_volume *volume, kerf_vec3 point)
{
    kerf_vec3 at = direction_in(&volume->frame, v3_sub(point, volume->frame.origin));
    kerf_vec3 half = volume->half;
    contact sides[3] = {beyond_slab(at.y, half.y, UP)};
    int count = 1;
    if (volume->type == KERF_COLL_BOX) {
        sides[count++] = beyond_slab(at.x, half.x, v3(1, 0, 0));
        sides[count++] = beyond_slab(at.z, half.z, v3(0, 0, 1));
    } else if (volume->type == KERF_COLL_CYLINDER || volume->type == KERF_COLL_CIRCLE) {
        sides[count++] = beyond_round(v3(at.x, 0, at.z), half.x, v3(1, 0, 0));
    } else {
        sides[0] = beyond_round(at, half.x, UP);
    }
    contact result = combine(sides, count);
    result.normal = affine_direction(&volume->frame, result.normal);
    return result;
}
