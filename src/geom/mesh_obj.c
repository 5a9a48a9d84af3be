#include "geom/mesh.h"

#include "geom/decimal.h"

/* Twelve digits hold a hundredth of a millimetre on the Earth. */
enum { POSITION_DIGITS = 12, NORMAL_DIGITS = 5, LINE_SIZE = 8 * DECIMAL_SIZE };

static void put_vector(buffer *out, bool is_normal, kerf_vec3 a)
{
    char line[LINE_SIZE], *at = line;
    double values[] = {a.x, a.y, a.z};
    *at++ = 'v';
    if (is_normal)
        *at++ = 'n';
    for (int k = 0; k < 3; k++) {
        *at++ = ' ';
        at = decimal_number(at, values[k], is_normal ? NORMAL_DIGITS : POSITION_DIGITS);
    }
    *at++ = '\n';
    buffer_put(out, line, (size_t)(at - line));
}

static void put_face(buffer *out, const uint32_t *corners, bool with_normals)
{
    char line[LINE_SIZE], *at = line;
    *at++ = 'f';
    for (int k = 0; k < 3; k++) {
        *at++ = ' ';
        at = decimal_integer(at, corners[k] + 1);
        if (with_normals) {
            *at++ = '/';
            *at++ = '/';
            at = decimal_integer(at, corners[k] + 1);
        }
    }
    *at++ = '\n';
    buffer_put(out, line, (size_t)(at - line));
}

void mesh_put_obj(buffer *out, const kerf_mesh *mesh)
{
    buffer_text(out, "# Written by kerf; z is up.\n");
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        put_vector(out, false, mesh->positions[i]);
    for (uint32_t i = 0; mesh->normals && i < mesh->vertex_count; i++)
        put_vector(out, true, mesh->normals[i]);
    for (size_t i = 0; i < mesh->triangle_count; i++)
        put_face(out, mesh->indices + 3 * i, mesh->normals != NULL);
}
