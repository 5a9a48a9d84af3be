#include "gltf/residue.h"

#include "scene/store.h"

#include <kerf/niff.h>
#include <zlib.h>

enum { RESIDUE_VERSION = 1, HEADER_SIZE = 8, MOST_DEFLATION = 1032 };

/* A view of a scene in which some nodes are replaced by lighter copies. */
typedef struct stand_in {
    scene_store store;
    model *owner;
    bool *needed[KERF_KIND_COUNT]; /* Linked from a node that is written whole. */
    bool *spare[KERF_KIND_COUNT];  /* Linked from a Tri that is emptied. */
    bool **marks;                  /* Which of those two the walk sets. */
} stand_in;

static void *replace_node(stand_in *self, kerf_kind kind, uint32_t index)
{
    kerf_scene_node **slot = &self->store.lists[kind].nodes.items[index];
    void *copy = model_adopt(self->owner, memory_copy(self->owner->host, *slot, node_size(kind)));
    if (copy)
        *slot = copy;
    return copy;
}

static void mark_link(void *user, const kerf_link *link)
{
    stand_in *self = user;
    if (*link->value < self->store.lists[link->kind].nodes.count)
        self->marks[link->kind][*link->value] = true;
}

static bool open_stand_in(stand_in *self, const kerf_scene *scene, const bool *emptied)
{
    self->store = *store_of(scene);
    for (kerf_kind kind = 0; kind < KERF_KIND_COUNT; kind++) {
        size_t count = self->store.lists[kind].nodes.count;
        kerf_scene_node **nodes = model_allocate(self->owner, count, sizeof(kerf_scene_node *));
        self->needed[kind] = model_allocate(self->owner, count, 2);
        if (!nodes || !self->needed[kind])
            return false;
        self->spare[kind] = self->needed[kind] + count;
        for (size_t i = 0; i < count; i++)
            nodes[i] = self->store.lists[kind].nodes.items[i];
        self->store.lists[kind].nodes.items = nodes;
    }
    for (kerf_kind kind = 0; kind < KERF_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < kerf_scene_count(scene, kind); i++) {
            self->marks = kind == KERF_KIND_TRI && emptied[i] ? self->spare : self->needed;
            kerf_scene_node_links(kerf_scene_get(scene, kind, i), mark_link, self);
        }
    }
    return true;
}

static void empty_parts(stand_in *self, const kerf_scene *scene, const kerf_shape *shape)
{
    for (uint32_t i = 0; i < shape->parts.count; i++) {
        const kerf_part *part = kerf_scene_get(scene, KERF_KIND_PART, shape->parts.items[i]);
        kerf_part *copy = part ? replace_node(self, KERF_KIND_PART, part->node.index) : NULL;
        if (copy)
            copy->tris.count = 0;
    }
}

static void empty_geometry(stand_in *self, const kerf_scene *scene, const bool *emptied)
{
    for (uint32_t i = 0; i < kerf_scene_count(scene, KERF_KIND_TRI); i++) {
        kerf_tri_group *copy = emptied[i] ? replace_node(self, KERF_KIND_TRI, i) : NULL;
        if (copy)
            copy->tris.count = 0;
    }
    for (uint32_t i = 0; i < kerf_scene_count(scene, KERF_KIND_SHAPE); i++) {
        const kerf_shape *shape = kerf_scene_get(scene, KERF_KIND_SHAPE, i);
        const kerf_scene_node *tris =
            kerf_scene_get(scene, shape->geometry.kind, shape->geometry.index);
        if (tris && tris->kind == KERF_KIND_TRI && emptied[tris->index])
            empty_parts(self, scene, shape);
    }
    for (kerf_kind kind = KERF_KIND_VTX; kind <= KERF_KIND_ST; kind++) {
        for (uint32_t i = 0; i < kerf_scene_count(scene, kind); i++) {
            bool unused = self->spare[kind][i] && !self->needed[kind][i];
            kerf_values *copy = unused ? replace_node(self, kind, i) : NULL;
            if (copy)
                copy->count = 0;
        }
    }
}

static void blank_images(stand_in *self, const kerf_scene *scene, const bool *blanked)
{
    for (uint32_t i = 0; i < kerf_scene_count(scene, KERF_KIND_TEX_IMG); i++) {
        kerf_tex_img *copy = blanked[i] ? replace_node(self, KERF_KIND_TEX_IMG, i) : NULL;
        if (copy)
            copy->pixels.data = model_allocate(self->owner, copy->pixels.size, 1);
    }
}

kerf_status residue_pack(model *owner, const kerf_scene *scene, const bool *emptied,
                         const bool *blanked, kerf_error *error)
{
    stand_in view = {.owner = owner};
    if (open_stand_in(&view, scene, emptied)) {
        empty_geometry(&view, scene, emptied);
        blank_images(&view, scene, blanked);
    }
    TRY(model_status(owner, error));
    kerf_bytes file;
    TRY(kerf_niff_write(owner->host, &view.store.scene, &file, error));
    uLongf size = compressBound((uLong)file.size);
    uint8_t *packed = model_allocate(owner, HEADER_SIZE + (size_t)size, 1);
    bool done =
        packed && compress(packed + HEADER_SIZE, &size, file.data, (uLong)file.size) == Z_OK;
    if (done) {
        store_u32le(packed, RESIDUE_VERSION);
        store_u32le(packed + 4, (uint32_t)file.size);
        owner->residue = (byte_span){packed, HEADER_SIZE + (size_t)size};
    }
    kerf_bytes_free(owner->host, &file);
    owner->failed |= !done;
    return model_status(owner, error);
}

kerf_status residue_unpack(const kerf_host *host, byte_span residue, kerf_scene **scene,
                           kerf_error *error)
{
    if (residue.size < HEADER_SIZE || load_u32le(residue.data) != RESIDUE_VERSION)
        return FAIL(error, KERF_ERROR_BAD_INPUT, "it is damaged, or from a newer kerf");
    uLongf size = load_u32le(residue.data + 4);
    if (size / MOST_DEFLATION > residue.size)
        return FAIL(error, KERF_ERROR_BAD_INPUT, "it is cut off");
    uint8_t *file = memory_allocate(host, size, 1);
    int code = file ? uncompress(file, &size, residue.data + HEADER_SIZE,
                                 (uLong)(residue.size - HEADER_SIZE))
                    : Z_MEM_ERROR;
    kerf_status status = code == Z_OK          ? kerf_niff_read(host, file, size, scene, error)
                         : code == Z_MEM_ERROR ? FAIL_NO_MEMORY(error)
                                               : FAIL(error, KERF_ERROR_BAD_INPUT, "it is damaged");
    memory_free(host, file);
    return status;
}
