#include "view/scene_stock.h"

#include <stdlib.h>
#include <string.h>

bool scene_stock_afford(scene_stock *self, const kerf_shape *shape, allowance *left)
{
    enum { INSTANCED_TRIANGLE_COST = 4 };
    const kerf_scene *scene = self->pose->scene;
    bool *is_paid_for = &self->models[shape->node.index].is_paid_for;
    uint64_t cost = *is_paid_for && !shape_deforms(scene, shape)
                        ? INSTANCED_TRIANGLE_COST * (uint64_t)kerf_shape_tri_count(scene, shape)
                        : shape_cost(scene, shape);
    *is_paid_for = true;
    return allowance_spend(left, 1, cost + DRAW_COST * (1 + (uint64_t)shape->parts.count));
}

/* Every level of detail counts, so that moving the camera cannot end the view. */
static kerf_status afford_objs(scene_stock *self, kerf_error *error)
{
    for (uint32_t i = 0; i < self->pose->count; i++) {
        const kerf_branch *branch = &self->pose->states[i].place.branch;
        if (!branch->active || branch->node->kind != KERF_KIND_OBJ)
            continue;
        const kerf_shape *shape = kerf_scene_get(self->pose->scene, KERF_KIND_SHAPE,
                                                 ((const kerf_obj *)branch->node)->shape);
        if (shape && !scene_stock_afford(self, shape, &self->left))
            return FAIL_ALLOWANCE(error, "drawing every Obj");
    }
    return KERF_OK;
}

static kerf_status afford_pictures(scene_stock *self, kerf_error *error)
{
    const kerf_scene *scene = self->pose->scene;
    for (uint32_t i = 0; i < kerf_scene_count(scene, KERF_KIND_TEX); i++) {
        const kerf_tex *tex = kerf_scene_get(scene, KERF_KIND_TEX, i);
        for (uint32_t picture = 0; picture < tex->pictures.count; picture++)
            if (kerf_tex_decode(scene, tex, picture, NULL) &&
                !allowance_spend(&self->left, tex->width, 4ull * tex->height))
                return FAIL_ALLOWANCE(error, "the pictures of every Tex");
    }
    return KERF_OK;
}

kerf_status scene_stock_open(scene_stock *self, const kerf_host *host, const kerf_pose *pose,
                             kerf_error *error)
{
    *self = (scene_stock){
        host,
        pose,
        memory_zeroed(host, kerf_scene_count(pose->scene, KERF_KIND_SHAPE), sizeof *self->models),
        memory_zeroed(host, kerf_scene_count(pose->scene, KERF_KIND_TEX), sizeof *self->pictures),
        allowance_of_scene(pose->scene),
    };
    if (!self->models || !self->pictures)
        return FAIL_NO_MEMORY(error);
    TRY(afford_objs(self, error));
    return afford_pictures(self, error);
}

void scene_stock_close(scene_stock *self)
{
    if (!self->pose)
        return;
    const kerf_scene *scene = self->pose->scene;
    for (uint32_t i = 0; self->models && i < kerf_scene_count(scene, KERF_KIND_SHAPE); i++) {
        ARRAY_FREE(self->host, &self->models[i].batches);
        memory_free(self->host, self->models[i].indices);
    }
    for (uint32_t i = 0; self->pictures && i < kerf_scene_count(scene, KERF_KIND_TEX); i++)
        memory_free(self->host, self->pictures[i]);
    memory_free(self->host, self->models);
    memory_free(self->host, self->pictures);
}

static int compare_keys(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static bool sort_into_batches(const scene_stock *self, const kerf_shape *shape, uint32_t count,
                              shape_model *model)
{
    uint64_t *keys = memory_allocate(self->host, count, sizeof *keys);
    model->indices = memory_allocate(self->host, count, 3 * sizeof *model->indices);
    bool ok = keys && model->indices;
    if (ok) {
        uint32_t *mats = model->indices;
        kerf_shape_mats(self->pose->scene, shape, KERF_NO_LINK, mats);
        for (uint32_t i = 0; i < count; i++)
            keys[i] = (uint64_t)mats[i] << 32 | i;
        qsort(keys, count, sizeof *keys, compare_keys);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t mat = (uint32_t)(keys[i] >> 32);
        if (!i || mat != keys[i - 1] >> 32)
            ok = ARRAY_PUSH(self->host, &model->batches, (shape_batch){mat, 3 * i, 0});
        for (uint32_t c = 0; ok && c < 3;
             c++, model->batches.items[model->batches.count - 1].count++)
            model->indices[3 * i + c] = 3 * (uint32_t)keys[i] + c;
    }
    memory_free(self->host, keys);
    return ok;
}

static void put_color(uint8_t bytes[4], const float color[4])
{
    for (int i = 0; i < 4; i++)
        bytes[i] = color[i] > 0 ? (uint8_t)lroundf(MIN(color[i], 1) * 255) : 0;
}

static draw_vertex vertex_of(const kerf_posed_tri *tri, int corner)
{
    draw_vertex vertex = {.uv = {tri->st[corner][0], tri->st[corner][1]}};
    memcpy(vertex.position, tri->positions[corner], sizeof vertex.position);
    memcpy(vertex.normal, tri->normals[corner], sizeof vertex.normal);
    put_color(vertex.color, tri->colors[corner]);
    put_color(vertex.face_color, tri->color);
    return vertex;
}

static bool send_mesh(const scene_stock *self, uint32_t place, const kerf_shape *shape,
                      uint32_t count, shape_model *model)
{
    enum { BATCH = 64 };
    draw_vertex *vertices = memory_allocate(self->host, count, 3 * sizeof *vertices);
    if (!vertices)
        return false;
    kerf_posed_tri tris[BATCH];
    bool is_mirrored = model->deforms && affine_determinant(&self->pose->states[place].world) < 0;
    model->bounds = box3_empty();
    for (uint32_t i = 0; i < count; i++) {
        if (i % BATCH == 0)
            kerf_pose_tris(self->pose, place, shape, i, MIN(BATCH, count - i), tris);
        for (int c = 0; c < 3; c++) {
            vertices[3 * (size_t)i + c] =
                vertex_of(&tris[i % BATCH], is_mirrored ? (3 - c) % 3 : c);
            kerf_vec3 position = v3_load(tris[i % BATCH].positions[c]);
            if (v3_is_finite(position))
                model->bounds = box3_add(model->bounds, position);
        }
    }
    draw_mesh_set(&model->mesh, vertices, 3 * (size_t)count, model->indices, 3 * (size_t)count);
    memory_free(self->host, vertices);
    return true;
}

kerf_status scene_stock_model(scene_stock *self, uint32_t place, const kerf_shape *shape,
                              const shape_model **model, affine *placement, kerf_error *error)
{
    shape_model *own = &self->models[shape->node.index];
    uint32_t count = kerf_shape_tri_count(self->pose->scene, shape);
    bool is_new = !own->indices;
    own->deforms = shape_deforms(self->pose->scene, shape);
    if ((is_new && !sort_into_batches(self, shape, count, own)) ||
        ((is_new || own->deforms) &&
         !send_mesh(self, own->deforms ? place : KERF_NO_LINK, shape, count, own)))
        return FAIL_NO_MEMORY(error);
    *model = own;
    *placement = own->deforms ? AFFINE_IDENTITY : self->pose->states[place].world;
    return KERF_OK;
}

static draw_wrap wrap_of(uint32_t field)
{
    static const draw_wrap wraps[] = {[KERF_WRAP_REPEAT] = WRAP_REPEAT,
                                      [KERF_WRAP_CLAMP] = WRAP_CLAMP,
                                      [KERF_WRAP_MIRROR] = WRAP_MIRROR};
    return wraps[kerf_tex_wrap(field)];
}

kerf_status scene_stock_texture(scene_stock *self, const kerf_tex *tex, uint32_t picture,
                                draw_texture *texture, kerf_error *error)
{
    *texture = 0;
    if (!tex || !kerf_tex_decode(self->pose->scene, tex, picture, NULL))
        return KERF_OK;
    draw_texture **pictures = &self->pictures[tex->node.index];
    if (!*pictures)
        *pictures = memory_zeroed(self->host, tex->pictures.count, sizeof **pictures);
    if (!*pictures)
        return FAIL_NO_MEMORY(error);
    if (!(*pictures)[picture]) {
        uint8_t *rgba = memory_allocate(self->host, tex->height, 4 * (size_t)tex->width);
        if (!rgba)
            return FAIL_NO_MEMORY(error);
        kerf_tex_decode(self->pose->scene, tex, picture, rgba);
        bool nearest = tex->filter == KERF_FILTER_POINT;
        (*pictures)[picture] =
            draw_texture_make(&(draw_image){rgba, tex->width, tex->height, wrap_of(tex->wrap_s),
                                            wrap_of(tex->wrap_t), nearest, !nearest});
        memory_free(self->host, rgba);
    }
    *texture = (*pictures)[picture];
    return KERF_OK;
}
