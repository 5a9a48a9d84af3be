#include "meshes.h"

static const double ON_EDGE = 1e-9;

typedef struct samples_near {
    int left, right, top, bottom;
} samples_near;

static samples_near near_on_plane(const grid *data, const kerf_vec3 *p)
{
    kerf_vec3 low = v3_min(v3_min(p[0], p[1]), p[2]), high = v3_max(v3_max(p[0], p[1]), p[2]);
    double x = (data->width - 1) / 2.0, y = (data->height - 1) / 2.0;
    return (samples_near){(int)fmax(floor(x + low.x / data->cell), 0),
                          (int)fmin(ceil(x + high.x / data->cell), data->width - 1),
                          (int)floor(y - high.y / data->cell), (int)ceil(y - low.y / data->cell)};
}

static samples_near near_on_sphere(const grid *data, const kerf_vec3 *p)
{
    kerf_vec3 middle = v3_normalize(v3_add(v3_add(p[0], p[1]), p[2]));
    double reach = 0, latitude = asin(middle.z), unit = data->cell * RADIANS_PER_DEGREE;
    for (int k = 0; k < 3; k++)
        reach = fmax(reach, acos(fmin(v3_dot(middle, v3_normalize(p[k])), 1)));
    double wide = fabs(latitude) + reach < PI / 2 ? asin(sin(reach) / cos(latitude)) : PI;
    double x = atan2(middle.y, middle.x) / unit - data->left / data->cell - 0.5;
    double y = data->top / data->cell - latitude / unit - 0.5;
    return (samples_near){(int)floor(x - wide / unit), (int)ceil(x + wide / unit),
                          (int)floor(y - reach / unit), (int)ceil(y + reach / unit)};
}

/* The upright line through a sample, from height 0. */
static void line_of(const grid *data, int x, int y, kerf_vec3 *foot, kerf_vec3 *up)
{
    *foot = v3((x - (data->width - 1) / 2.0) * data->cell,
               ((data->height - 1) / 2.0 - y) * data->cell, 0);
    *up = v3(0, 0, 1);
    if (data->radius == 0)
        return;
    double longitude = (data->left + (x + 0.5) * data->cell) * RADIANS_PER_DEGREE;
    double latitude = (data->top - (y + 0.5) * data->cell) * RADIANS_PER_DEGREE;
    *up = v3(cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude));
    *foot = v3_scale(*up, data->radius);
}

/* Moeller and Trumbore's test. NaN if the line misses. */
static double height_on(const kerf_vec3 *p, kerf_vec3 foot, kerf_vec3 up)
{
    kerf_vec3 first = v3_sub(p[1], p[0]), second = v3_sub(p[2], p[0]), to_foot = v3_sub(foot, p[0]);
    kerf_vec3 across = v3_cross(up, second), along = v3_cross(to_foot, first);
    double scale = 1 / v3_dot(first, across);
    double u = v3_dot(to_foot, across) * scale, v = v3_dot(up, along) * scale;
    return scale < 0 && u > -ON_EDGE && v > -ON_EDGE && u + v < 1 + ON_EDGE
               ? v3_dot(second, along) * scale
               : NAN;
}

double greatest_error(const grid *data, const kerf_mesh *mesh, uint32_t first, uint32_t count,
                      uint8_t *covered)
{
    double greatest = 0;
    int turn = data->radius > 0 ? (int)lround(360 / data->cell) : data->width;
    for (size_t i = first; i < first + count; i++) {
        const uint32_t *corners = mesh->indices + 3 * i;
        kerf_vec3 p[] = {mesh->positions[corners[0]], mesh->positions[corners[1]],
                         mesh->positions[corners[2]]};
        samples_near box = data->radius > 0 ? near_on_sphere(data, p) : near_on_plane(data, p);
        for (int y = MAX(box.top, 0); y <= MIN(box.bottom, data->height - 1); y++)
            for (int column = box.left; column <= box.right; column++) {
                int x = (column % turn + turn) % turn;
                kerf_vec3 foot, up;
                line_of(data, x, y, &foot, &up);
                double height = x < data->width ? height_on(p, foot, up) : NAN;
                if (isnan(height))
                    continue;
                greatest = fmax(greatest, fabs(height - data->heights[y * data->width + x]));
                if (covered)
                    covered[y * data->width + x] = 1;
            }
    }
    return greatest;
}

static int by_value(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

double open_length(const kerf_mesh *mesh)
{
    size_t count = 3 * (size_t)mesh->triangle_count;
    uint64_t *edges = calloc(count + 1, sizeof *edges);
    require(edges);
    for (size_t i = 0; i < count; i++) {
        uint64_t from = mesh->indices[i], to = mesh->indices[i % 3 == 2 ? i - 2 : i + 1];
        require(from != to);
        edges[i] = MIN(from, to) << 33 | MAX(from, to) << 1 | (from < to);
    }
    qsort(edges, count, sizeof *edges, by_value);
    double length = 0;
    for (size_t i = 0; i < count; i++) {
        require(edges[i] != edges[i + 1]);
        if ((edges[i] ^ edges[i + 1]) == 1 || (i > 0 && (edges[i] ^ edges[i - 1]) == 1))
            continue;
        kerf_vec3 edge =
            v3_sub(mesh->positions[edges[i] >> 33], mesh->positions[(uint32_t)(edges[i] >> 1)]);
        length += fmax(hypot(edge.x, edge.y), 1e-9);
    }
    free(edges);
    return length;
}

double area_from_above(const kerf_mesh *mesh, bool is_sphere)
{
    double sum = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->indices + 3 * i;
        kerf_vec3 a = mesh->positions[corners[0]], b = mesh->positions[corners[1]],
                  c = mesh->positions[corners[2]];
        double area = triangle_cross(a, b, c).z / 2;
        if (is_sphere) { /* Van Oosterom and Strackee's solid angle. */
            a = v3_normalize(a);
            b = v3_normalize(b);
            c = v3_normalize(c);
            area = 2 * atan2(v3_dot(a, triangle_cross(a, b, c)),
                             1 + v3_dot(a, b) + v3_dot(b, c) + v3_dot(c, a));
        }
        require(area > (is_sphere ? 1e-16 : 1e-6));
        sum += area;
    }
    return sum;
}
