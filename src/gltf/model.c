#include "gltf/model.h"

#include <stdio.h>

void *model_adopt(model *self, void *block)
{
    if (block && ARRAY_PUSH(self->host, &self->blocks, block))
        return block;
    memory_free(self->host, block);
    self->out_of_memory = true;
    return NULL;
}

void *model_allocate(model *self, size_t count, size_t item_size)
{
    return model_adopt(self, memory_zeroed(self->host, count, item_size));
}

const char *model_text(model *self, const char *text)
{
    return text ? model_adopt(self, memory_copy(self->host, text, strlen(text) + 1)) : NULL;
}

const char *model_file_stem(model *self, const char *path)
{
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            path = at + 1;
    const char *dot = strrchr(path, '.');
    size_t length = dot && dot > path ? (size_t)(dot - path) : strlen(path);
    char *stem = model_allocate(self, length + 1, 1);
    if (stem)
        snprintf(stem, length + 1, "%s", path);
    return stem;
}

const char *model_path_name(model_path path)
{
    static const char *const names[PATH_COUNT] = {"translation", "rotation", "scale", "weights"};
    return names[path];
}

void model_free(model *self)
{
    for (size_t i = 0; i < self->blocks.count; i++)
        memory_free(self->host, self->blocks.items[i]);
    ARRAY_FREE(self->host, &self->blocks);
    ARRAY_FREE(self->host, &self->images);
    ARRAY_FREE(self->host, &self->materials);
    ARRAY_FREE(self->host, &self->meshes);
    ARRAY_FREE(self->host, &self->skins);
    ARRAY_FREE(self->host, &self->cameras);
    ARRAY_FREE(self->host, &self->lights);
    ARRAY_FREE(self->host, &self->nodes);
    ARRAY_FREE(self->host, &self->tracks);
    ARRAY_FREE(self->host, &self->clips);
}

model_node model_blank_node(void)
{
    return (model_node){.place = {.rotation = QUATERNION_IDENTITY, .scale = {1, 1, 1}},
                        .parent = MODEL_NONE,
                        .mesh = MODEL_NONE,
                        .skin = MODEL_NONE,
                        .camera = MODEL_NONE,
                        .light = MODEL_NONE};
}

model_material model_blank_material(void)
{
    return (model_material){.color = {1, 1, 1, 1}, .image = MODEL_NONE};
}

box3 model_mesh_bounds(const model_mesh *mesh)
{
    box3 box = box3_empty();
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const model_primitive *primitive = &mesh->primitives[i];
        const float *positions = primitive->vertices.values[ATTRIBUTE_POSITION];
        for (size_t k = 0; k < 3 * (size_t)primitive->triangle_count; k++)
            box = box3_add(box, v3_load(positions + 3 * (size_t)primitive->indices[k]));
    }
    return box;
}

uint32_t *model_order_nodes(model *self, size_t *count)
{
    size_t total = self->nodes.count;
    uint32_t *order = model_allocate(self, total, 4 * sizeof *order);
    *count = 0;
    if (!order)
        return NULL;
    uint32_t *above = order + total, *first_child = above + total, *sibling = first_child + total;
    for (size_t i = 0; i < total; i++) {
        above[i] = self->nodes.items[i].parent;
        first_child[i] = MODEL_NONE;
    }
    for (uint32_t i = 0; i < total; i++)
        for (uint32_t level = 0; level < self->nodes.items[i].lod_count; level++)
            above[self->nodes.items[i].lods[level]] = i;
    for (uint32_t i = (uint32_t)total; i-- > 0;) {
        if (above[i] != MODEL_NONE) {
            sibling[i] = first_child[above[i]];
            first_child[above[i]] = i;
        }
    }
    for (uint32_t i = 0; i < total; i++)
        if (above[i] == MODEL_NONE)
            order[(*count)++] = i;
    for (size_t done = 0; done < *count; done++)
        for (uint32_t child = first_child[order[done]]; child != MODEL_NONE; child = sibling[child])
            order[(*count)++] = child;
    return order;
}

node_tracks *model_blank_tracks(model *self)
{
    node_tracks *tracks = model_allocate(self, self->nodes.count, sizeof *tracks);
    return tracks ? memset(tracks, 0xFF, self->nodes.count * sizeof *tracks) : NULL;
}

void model_play_clip(const model *self, const model_clip *clip, node_tracks *tracks)
{
    for (size_t i = clip->first_track; i < clip->first_track + clip->track_count; i++)
        tracks[self->tracks.items[i].node].by_path[self->tracks.items[i].path] = (uint32_t)i;
}

/* The last key that is not after `seconds`, or else the first. */
static uint32_t find_key(const model_track *track, double seconds)
{
    uint32_t low = 0, high = track->key_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(track->times[middle] <= seconds ? &low : &high) = middle;
    }
    return low;
}

static quaternion load_rotation(const float *values)
{
    return quaternion_normalize((quaternion){values[0], values[1], values[2], values[3]});
}

void model_track_sample(const model_track *track, double seconds, double *values)
{
    size_t width = track->width, stride = track->curve == CURVE_CUBIC ? 3 * width : width;
    uint32_t key = find_key(track, seconds);
    const float *from = track->values + key * stride + (track->curve == CURVE_CUBIC ? width : 0);
    if (key + 1 == track->key_count || seconds <= track->times[key] || track->curve == CURVE_STEP) {
        for (size_t i = 0; i < width; i++)
            values[i] = from[i];
        return;
    }
    const float *to = from + stride;
    double span = (double)track->times[key + 1] - track->times[key];
    double u = (seconds - track->times[key]) / span, v = 1 - u;
    if (track->curve == CURVE_CUBIC) {
        for (size_t i = 0; i < width; i++)
            values[i] = v * v * ((1 + 2 * u) * from[i] + span * u * from[width + i]) +
                        u * u * ((1 + 2 * v) * to[i] - span * v * from[2 * width + i]);
    } else if (track->path == PATH_ROTATION) {
        quaternion turn = quaternion_slerp(load_rotation(from), load_rotation(to), u);
        memcpy(values, (double[]){turn.x, turn.y, turn.z, turn.w}, 4 * sizeof *values);
    } else {
        for (size_t i = 0; i < width; i++)
            values[i] = v * from[i] + u * to[i];
    }
}

float color_to_linear(float display)
{
    double value = display > 0 ? MIN(display, 1) : 0;
    return (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}

float color_to_display(double linear)
{
    double value = linear > 0 ? MIN(linear, 1) : 0;
    return (float)(value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055);
}
