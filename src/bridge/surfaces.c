#include "bridge/surfaces.h"

#include <stdio.h>

typedef struct picture_key {
    char name[LUMP_NAME_SIZE];
    uint32_t is_flat;
} picture_key;

surfaces surfaces_open(model *owner, const source *files, const wad *iwad)
{
    return (surfaces){.owner = owner,
                      .graphics = graphics_open(owner, files, iwad),
                      .pictures = {owner->host, sizeof(picture_key) / 4},
                      .kinds = {owner->host, 2},
                      .spare = {.width = 1, .height = 1}};
}

void surfaces_close(surfaces *self)
{
    for (size_t i = 0; i < self->list.count; i++)
        ARRAY_FREE(self->owner->host, &self->list.items[i].corners);
    ARRAY_FREE(self->owner->host, &self->list);
    ARRAY_FREE(self->owner->host, &self->images);
    welder_free(&self->pictures);
    welder_free(&self->kinds);
}

/* Gives the picture's number among `images`. */
static uint32_t find_picture(surfaces *self, const char *name, bool is_flat)
{
    picture_key key = {.is_flat = is_flat};
    memcpy(key.name, name, MIN(strlen(name), LUMP_NAME_SIZE));
    uint32_t number = welder_add(&self->pictures, &key);
    if (number < self->images.count || self->pictures.failed)
        return number;
    model_image drawn = {model_text(self->owner, name),
                         graphics_draw(&self->graphics, name, is_flat)};
    uint32_t index = drawn.picture.pixels ? MODEL_ADD(self->owner, images, drawn) : MODEL_NONE;
    if (!drawn.picture.pixels && *name && self->missing_count++ == 0)
        snprintf(self->first_missing, sizeof self->first_missing, "%s", name);
    self->owner->failed |= !ARRAY_PUSH(self->owner->host, &self->images, index);
    return number;
}

static surface make_surface(surfaces *self, layer which, const char *name, uint32_t image_index)
{
    model_material material = model_blank_material();
    material.name = model_text(self->owner, name);
    material.image = image_index;
    material.nearest = material.unlit = true;
    material.alpha = which == LAYER_MASKED ? ALPHA_MASK : ALPHA_OPAQUE;
    material.wrap_t = which == LAYER_SKY ? WRAP_CLAMP : WRAP_REPEAT;
    surface made = {which, .width = 64, .height = 64};
    if (image_index == MODEL_NONE) {
        v3_store(material.color, v3(0.3, 0.3, 0.3));
    } else {
        made.width = self->owner->images.items[image_index].picture.width;
        made.height = self->owner->images.items[image_index].picture.height;
    }
    made.material = MODEL_ADD(self->owner, materials, material);
    return made;
}

surface *surfaces_find(surfaces *self, layer which, const char *name, bool is_flat)
{
    model *owner = self->owner;
    uint32_t picture = find_picture(self, name, is_flat);
    uint32_t number = welder_add(&self->kinds, (uint32_t[]){picture, which});
    owner->failed |= self->pictures.failed || self->kinds.failed;
    if (number == self->list.count && !owner->failed) {
        surface made = make_surface(self, which, name, self->images.items[picture]);
        owner->failed |= !ARRAY_PUSH(owner->host, &self->list, made);
    }
    return owner->failed ? &self->spare : &self->list.items[number];
}

void surface_add(surfaces *self, surface *target, const surface_corner corners[3])
{
    model *owner = self->owner;
    owner->failed = owner->failed || !ARRAY_RESERVE(owner->host, &target->corners, 3);
    for (int i = 0; i < 3 && !owner->failed; i++)
        target->corners.items[target->corners.count++] = corners[i];
}

static model_primitive make_primitive(model *owner, const surface *from)
{
    size_t count = from->corners.count;
    uint32_t *indices = model_allocate(owner, count, sizeof *indices);
    float *positions = model_allocate(owner, count, (3 + 2 + 4) * sizeof *positions);
    if (!indices || !positions)
        return (model_primitive){0};
    float *uvs = positions + 3 * count, *colors = uvs + 2 * count;
    for (size_t i = 0; i < count; i++) {
        const surface_corner *corner = &from->corners.items[i];
        float shade = color_to_linear(corner->shade);
        indices[i] = (uint32_t)i;
        memcpy(positions + 3 * i, corner->position, sizeof corner->position);
        memcpy(uvs + 2 * i, corner->uv, sizeof corner->uv);
        memcpy(colors + 4 * i, (float[]){shade, shade, shade, 1}, 4 * sizeof *colors);
    }
    return (model_primitive){(uint32_t)count,
                             (uint32_t)(count / 3),
                             from->material,
                             indices,
                             {{positions, NULL, uvs, colors}}};
}

uint32_t surfaces_make_mesh(const surfaces *self, layer which, const char *name)
{
    model_mesh mesh = {.name = name};
    mesh.primitives = model_allocate(self->owner, self->list.count, sizeof *mesh.primitives);
    for (size_t i = 0; mesh.primitives && i < self->list.count; i++)
        if (self->list.items[i].layer == which && self->list.items[i].corners.count > 0)
            mesh.primitives[mesh.primitive_count++] =
                make_primitive(self->owner, &self->list.items[i]);
    return mesh.primitive_count ? MODEL_ADD(self->owner, meshes, mesh) : MODEL_NONE;
}
