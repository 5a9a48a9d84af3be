#include "geom/mesh.h"

#include "base/json.h"
#include "geom/bounds.h"
#include "geom/glb.h"

#include <inttypes.h>

enum {
    GL_UNSIGNED_SHORT = 5123,
    GL_UNSIGNED_INT = 5125,
    GL_FLOAT = 5126,
    GL_ARRAY_BUFFER = 34962,
    GL_ELEMENT_ARRAY_BUFFER = 34963,
};

/* Positions, then any normals, then indices. */
typedef struct layout {
    uint64_t vectors_size, indices_at, indices_size;
    bool short_indices;
} layout;

static layout layout_of(const kerf_mesh *mesh)
{
    /* The largest value of an index's type is reserved for restarting strips. */
    layout result = {.vectors_size = 12 * (uint64_t)mesh->vertex_count,
                     .short_indices = mesh->vertex_count <= UINT16_MAX};
    result.indices_at = result.vectors_size * (mesh->normals ? 2 : 1);
    result.indices_size = 3 * (uint64_t)mesh->triangle_count * (result.short_indices ? 2 : 4);
    return result;
}

static kerf_vec3 stored_position(const kerf_mesh *mesh, uint32_t index)
{
    float rounded[3];
    v3_store(rounded, v3_to_y_up(v3_sub(mesh->positions[index], mesh->origin)));
    return v3_load(rounded);
}

static void put_vector(buffer *json, const char *name, kerf_vec3 a)
{
    json_numbers(json, name, (const double[]){a.x, a.y, a.z}, 3);
}

static void put_accessor(buffer *json, int view, int component, uint64_t count, const box3 *box)
{
    json_open_object(json, NULL);
    json_unsigned(json, "bufferView", view);
    json_unsigned(json, "componentType", component);
    json_unsigned(json, "count", count);
    json_text(json, "type", component == GL_FLOAT ? "VEC3" : "SCALAR");
    if (box) {
        put_vector(json, "min", box->min);
        put_vector(json, "max", box->max);
    }
    json_close_object(json);
}

static void put_view(buffer *json, uint64_t offset, uint64_t size, int target)
{
    json_open_object(json, NULL);
    json_unsigned(json, "buffer", 0);
    json_unsigned(json, "byteOffset", offset);
    json_unsigned(json, "byteLength", size);
    json_unsigned(json, "target", target);
    json_close_object(json);
}

static void put_geometry(buffer *json, const kerf_mesh *mesh, layout data)
{
    int index_view = mesh->normals ? 2 : 1;
    box3 box = box3_empty();
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        box = box3_add(box, stored_position(mesh, i));

    buffer_text(json, ",\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0");
    if (v3_length(mesh->origin) > 0)
        put_vector(json, "translation", v3_to_y_up(mesh->origin));
    buffer_printf(json,
                  "}],\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorFactor\":"
                  "[0.6,0.6,0.6,1],\"metallicFactor\":0}}],\"meshes\":[{\"primitives\":"
                  "[{\"attributes\":{\"POSITION\":0%s},\"indices\":%d,\"material\":0}]}]",
                  mesh->normals ? ",\"NORMAL\":1" : "", index_view);

    json_open_array(json, "accessors");
    put_accessor(json, 0, GL_FLOAT, mesh->vertex_count, &box);
    if (mesh->normals)
        put_accessor(json, 1, GL_FLOAT, mesh->vertex_count, NULL);
    put_accessor(json, index_view, data.short_indices ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                 3 * (uint64_t)mesh->triangle_count, NULL);
    json_close_array(json);

    json_open_array(json, "bufferViews");
    for (int view = 0; view < index_view; view++)
        put_view(json, view * data.vectors_size, data.vectors_size, GL_ARRAY_BUFFER);
    put_view(json, data.indices_at, data.indices_size, GL_ELEMENT_ARRAY_BUFFER);
    buffer_printf(json, "],\"buffers\":[{\"byteLength\":%" PRIu64 "}]",
                  data.indices_at + data.indices_size);
}

static void store_geometry(uint8_t *at, const kerf_mesh *mesh, layout data)
{
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        at = store_v3_f32le(at, stored_position(mesh, i));
    for (uint32_t i = 0; mesh->normals && i < mesh->vertex_count; i++)
        at = store_v3_f32le(at, v3_to_y_up(mesh->normals[i]));
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        if (data.short_indices)
            store_u16le(at + 2 * i, mesh->indices[i]);
        else
            store_u32le(at + 4 * i, mesh->indices[i]);
    }
}

kerf_status mesh_put_glb(buffer *out, const kerf_mesh *mesh, kerf_error *error)
{
    layout data = mesh->triangle_count ? layout_of(mesh) : (layout){0};
    buffer json = {.host = out->host};
    buffer_text(&json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"kerf\"}");
    if (mesh->triangle_count)
        put_geometry(&json, mesh, data);
    else /* glTF allows no empty list. */
        buffer_text(&json, ",\"scene\":0,\"scenes\":[{}]");
    buffer_u8(&json, '}');

    uint8_t *binary = NULL;
    kerf_status status = json.failed
                             ? FAIL_NO_MEMORY(error)
                             : glb_frame(out, buffer_span(&json),
                                         data.indices_at + data.indices_size, &binary, error);
    buffer_free(&json);
    if (status == KERF_OK && binary)
        store_geometry(binary, mesh, data);
    return status;
}
