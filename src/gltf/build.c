/* From a model to a scene: the order of the steps, and their common tools. */
#include "base/text.h"
#include "gltf/builder.h"
#include "gltf/reader.h"
#include "gltf/residue.h"

#include <stdio.h>

void *builder_add(builder *self, kerf_kind kind, const char *name)
{
    void *node = kerf_scene_add(self->scene, kind, name);
    self->model->out_of_memory |= !node;
    return node;
}

void *builder_allocate(builder *self, size_t count, size_t item_size)
{
    void *block = kerf_scene_allocate(self->scene, count, item_size);
    self->model->out_of_memory |= !block;
    return block;
}

void builder_link(builder *self, kerf_links *links, uint32_t index)
{
    self->model->out_of_memory |= !kerf_scene_link(self->scene, links, index);
}

kerf_values *builder_add_values(builder *self, kerf_kind kind, const float *items, uint32_t count)
{
    kerf_values *values = kerf_scene_add_values(self->scene, kind, items, count);
    self->model->out_of_memory |= !values;
    return values;
}

/* A name that is not UTF-8 went out as Latin-1, and so comes back in other bytes. */
static bool is_same_text(const char *a, const char *b)
{
    while (*a && *b)
        if (text_next_code_point(&a) != text_next_code_point(&b))
            return false;
    return *a == *b;
}

bool builder_rename(builder *self, kerf_scene_node *node, const char *name)
{
    if (is_same_text(kerf_scene_name(self->scene, node->name), name ? name : ""))
        return false;
    self->model->out_of_memory |= !kerf_scene_set_name(self->scene, &node->name, name);
    return true;
}

void *builder_old_node(const builder *self, origin from, kerf_kind kind)
{
    bool fits =
        self->has_residue && from.node.kind == kind && from.node.index < self->sweep.counts[kind];
    return fits ? kerf_scene_get(self->scene, kind, from.node.index) : NULL;
}

void builder_need_version_2(builder *self)
{
    self->scene->version = (self->scene->version & 0xFFFF0000u) | KERF_NIFF_2_0;
}

static bool is_free_to_play(const builder *self, const model_clip *clip)
{
    for (size_t i = clip->first_track; i < clip->first_track + clip->track_count; i++) {
        const model_track *track = &self->model->tracks.items[i];
        if (self->tracks[track->node].by_path[track->path] != MODEL_NONE)
            return false;
    }
    return true;
}

static size_t find_clip(const model *source, const char *wanted)
{
    for (size_t i = 0; i < source->clips.count; i++)
        if (source->clips.items[i].name && strcmp(source->clips.items[i].name, wanted) == 0)
            return i;
    char number[24];
    size_t i = 0;
    for (; i < source->clips.count; i++) {
        snprintf(number, sizeof number, "%zu", i);
        if (strcmp(number, wanted) == 0)
            break;
    }
    return i;
}

static kerf_status fail_for_clip(const model *source, const char *wanted, kerf_error *error)
{
    char list[600] = "none";
    for (size_t i = 0, length = 0; i < source->clips.count && length < sizeof list; i++) {
        const char *name = source->clips.items[i].name;
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%zu '%s'", i ? ", " : "",
                                   i, name ? name : "");
    }
    return FAIL(error, KERF_ERROR_BAD_INPUT, "there is no animation '%s'; the file has %s", wanted,
                list);
}

/* NIFF has one timeline. Blender writes a clip for each object, and those belong together. */
static kerf_status choose_clips(builder *self, const char *wanted, kerf_error *error)
{
    const model *source = self->model;
    size_t only = wanted ? find_clip(source, wanted) : SIZE_MAX;
    if (only == source->clips.count)
        return fail_for_clip(source, wanted, error);
    for (size_t i = 0; i < source->clips.count; i++) {
        const model_clip *clip = &source->clips.items[i];
        if (wanted ? i != only : !is_free_to_play(self, clip)) {
            if (!wanted)
                losses_add(self->losses,
                           "an animation that competes with an earlier one is dropped", clip->name);
            continue;
        }
        model_play_clip(source, clip, self->tracks);
        for (size_t k = clip->first_track; k < clip->first_track + clip->track_count; k++) {
            const model_track *track = &source->tracks.items[k];
            self->duration = fmax(self->duration, track->times[track->key_count - 1]);
        }
    }
    return KERF_OK;
}

static kerf_status open_scene(builder *self, kerf_error *error)
{
    const model *source = self->model;
    if (source->residue.size > 0) {
        kerf_error cause;
        kerf_status status = residue_unpack(source->host, source->residue, &self->scene, &cause);
        if (status == KERF_ERROR_NO_MEMORY)
            return FAIL_NO_MEMORY(error);
        self->has_residue = status == KERF_OK;
        self->tag = origin_tag(source->residue);
        if (!self->has_residue)
            host_report(source->host, KERF_WARNING, "the NIFF data in extras is ignored: %s",
                        cause.message);
    }
    if (!self->has_residue)
        self->scene = kerf_scene_create(source->host);
    return self->scene ? sweep_open(&self->sweep, self->scene, error) : FAIL_NO_MEMORY(error);
}

static kerf_status run_steps(builder *self, const char *clip, kerf_error *error)
{
    static void (*const steps[])(builder *) = {plan_materials, build_tree,  build_motion,
                                               build_shapes,   build_colls, build_cameras,
                                               build_lights};
    model *source = self->model;
    size_t count;
    TRY(open_scene(self, error));
    self->tracks = model_blank_tracks(source);
    self->order = model_order_nodes(source, &count);
    self->plans = model_allocate(source, source->nodes.count, sizeof *self->plans);
    self->refs = model_allocate(source, source->nodes.count, sizeof *self->refs);
    for (kerf_kind kind = 0; kind < KERF_KIND_COUNT; kind++)
        self->held[kind] = model_allocate(source, self->sweep.counts[kind], sizeof(bool));
    if (source->out_of_memory)
        return FAIL_NO_MEMORY(error);
    TRY(choose_clips(self, clip, error));
    kerf_pose *pose;
    TRY(kerf_pose_create(self->scene, &pose, error));
    plan_tree(self, pose);
    kerf_pose_free(pose);
    builder_rename(self, &self->scene->node, source->name);
    for (size_t i = 0; i < COUNT_OF(steps) && builder_ok(self); i++)
        steps[i](self);
    if (self->too_large)
        return FAIL(error, KERF_ERROR_LIMIT,
                    "with its skins and morphs spelt out, the scene passes NIFF's limit of 4 GB");
    if (source->out_of_memory)
        return FAIL_NO_MEMORY(error);
    return sweep_finish(&self->sweep, self->relinked, error);
}

kerf_status build_scene(model *source, const char *clip, losses *lost, kerf_scene **scene,
                        kerf_error *error)
{
    builder self = {.model = source, .losses = lost, .textures = {source->host, 4}};
    kerf_status status = run_steps(&self, clip, error);
    sweep_close(&self.sweep);
    welder_free(&self.textures);
    ARRAY_FREE(source->host, &self.texs);
    if (status == KERF_OK)
        losses_report(lost, source->host);
    else
        kerf_scene_free(self.scene);
    *scene = status == KERF_OK ? self.scene : NULL;
    return status;
}

kerf_status gltf_read_scene(const kerf_host *host, byte_span file,
                            const kerf_gltf_read_options *options, kerf_scene **scene,
                            bool *unsupported, kerf_error *error)
{
    model source = {.host = host};
    losses lost = {0};
    *scene = NULL;
    kerf_status status = gltf_read_model(file, options, &source, &lost, unsupported, error);
    if (status == KERF_OK)
        status = build_scene(&source, options->clip, &lost, scene, error);
    model_free(&source);
    return status;
}

kerf_status kerf_gltf_read(const kerf_host *host, const void *data, size_t size,
                           const kerf_gltf_read_options *options, kerf_scene **scene,
                           kerf_error *error)
{
    kerf_host own_host = host_resolve(host);
    kerf_gltf_read_options own;
    *scene = NULL;
    TRY(sized_struct_read(&own, sizeof own, options, error));
    bool unsupported;
    return gltf_read_scene(&own_host, (byte_span){data, size}, &own, scene, &unsupported, error);
}
