#include "scene/texture.h"

#include <string.h>

uint32_t kerf_tex_wrap(uint32_t field)
{
    uint32_t wrap = (field | field >> 8) & 0xFF;
    return wrap <= KERF_WRAP_MIRROR ? wrap : KERF_WRAP_CLAMP;
}

const kerf_scene_node *picture_image(const kerf_scene *scene, const kerf_tex *tex, uint32_t picture)
{
    if (picture >= tex->pictures.count)
        return NULL;
    return kerf_scene_get(scene, tex->uses_palette ? KERF_KIND_CI_IMG : KERF_KIND_TEX_IMG,
                          tex->pictures.items[picture].image);
}

bool image_covers(const kerf_scene_node *image, const kerf_tex *tex)
{
    if (image->kind == KERF_KIND_TEX_IMG)
        return (uint64_t)tex->width * tex->height <= ((const kerf_tex_img *)image)->pixels.size / 4;
    const kerf_ci_img *indexed = (const kerf_ci_img *)image;
    return tex->width <= indexed->width && tex->height <= indexed->height;
}

static void flip_rows(uint8_t *to, const uint8_t *from, size_t row_size, uint32_t height)
{
    for (uint32_t y = 0; y < height; y++)
        memcpy(to + y * row_size, from + (height - 1 - y) * row_size, row_size);
}

static void palette_color(const kerf_palette *palette, uint64_t index, uint8_t *rgba)
{
    uint32_t color = index < palette->colors.count ? palette->colors.items[index] : 0;
    bool is_grey = palette->type == KERF_PALETTE_IA88;
    for (int i = 0; i < 3; i++) {
        uint32_t five = color >> (11 - 5 * i) & 31;
        rgba[i] = (uint8_t)(is_grey ? color >> 8 : five << 3 | five >> 2);
    }
    rgba[3] = (uint8_t)(is_grey ? color : (color & 1) * 255);
}

static void decode_indexed(const kerf_tex *tex, const kerf_ci_img *image,
                           const kerf_palette *palette, uint32_t block, uint8_t *rgba)
{
    uint64_t first = image->depth == 4 && palette->colors.count > 16 ? block * 16ull : 0;
    for (uint32_t y = tex->height; y-- > 0;)
        for (uint32_t x = 0; x < tex->width; x++, rgba += 4) {
            size_t at = (size_t)y * image->width + x;
            uint32_t index = image->depth == 8 ? image->indices.data[at]
                                               : image->indices.data[at / 2] >> (~at & 1) * 4 & 15;
            palette_color(palette, first + index, rgba);
        }
}

bool kerf_tex_decode(const kerf_scene *scene, const kerf_tex *tex, uint32_t picture, uint8_t *rgba)
{
    const kerf_scene_node *image = picture_image(scene, tex, picture);
    if (!image || !tex->width || !tex->height || !image_covers(image, tex))
        return false;
    if (!tex->uses_palette) {
        if (rgba)
            flip_rows(rgba, ((const kerf_tex_img *)image)->pixels.data, (size_t)tex->width * 4,
                      tex->height);
        return true;
    }
    const kerf_tex_picture *chosen = &tex->pictures.items[picture];
    const kerf_palette *palette = kerf_scene_get(scene, KERF_KIND_PALETTE, chosen->palette);
    if (palette && rgba)
        decode_indexed(tex, (const kerf_ci_img *)image, palette, chosen->palette_block, rgba);
    return palette != NULL;
}

static bool set_picture(kerf_scene *scene, kerf_tex *tex, uint32_t width, uint32_t height,
                        kerf_tex_picture picture)
{
    kerf_tex_key *keys = kerf_scene_allocate(scene, 2, sizeof *keys);
    kerf_tex_picture *pictures = kerf_scene_allocate(scene, 1, sizeof *pictures);
    if (!keys || !pictures)
        return false;
    keys[0] = (kerf_tex_key){0, width, height};
    pictures[0] = picture;
    tex->width = width;
    tex->height = height;
    tex->anim = tex->mipmap_levels = 0;
    tex->uses_palette = picture.palette != KERF_NO_LINK;
    tex->tiles.items = &keys[0];
    tex->offsets.items = &keys[1];
    tex->pictures.items = pictures;
    tex->tiles.count = tex->offsets.count = tex->pictures.count = 1;
    tex->external_images.count = tex->external_palettes.count = 0;
    return true;
}

bool kerf_tex_set_pixels(kerf_scene *scene, kerf_tex *tex, uint32_t width, uint32_t height,
                         const uint8_t *rgba)
{
    size_t row_size = (size_t)width * 4;
    uint8_t *pixels = scene_reserve(scene, height, row_size);
    kerf_tex_img *image = pixels ? kerf_scene_add(scene, KERF_KIND_TEX_IMG, NULL) : NULL;
    if (!image)
        return false;
    flip_rows(pixels, rgba, row_size, height);
    image->pixels = (kerf_bytes){pixels, row_size * height};
    return set_picture(scene, tex, width, height,
                       (kerf_tex_picture){.image = image->node.index, .palette = KERF_NO_LINK});
}

static kerf_palette *add_palette(kerf_scene *scene, const uint8_t *colors, uint32_t count)
{
    uint32_t size = count <= 16 ? 16 : 256;
    uint16_t *packed = kerf_scene_allocate(scene, size, sizeof *packed);
    kerf_palette *palette = packed ? kerf_scene_add(scene, KERF_KIND_PALETTE, NULL) : NULL;
    if (!palette)
        return NULL;
    for (uint32_t i = 0; i < MIN(count, size); i++, colors += 4) {
        packed[i] = colors[3] >= 128;
        for (int c = 0; c < 3; c++)
            packed[i] |= (uint16_t)((colors[c] * 31 + 127) / 255 << (11 - 5 * c));
    }
    palette->colors.items = packed;
    palette->colors.count = size;
    return palette;
}

bool kerf_tex_set_indexed(kerf_scene *scene, kerf_tex *tex, uint32_t width, uint32_t height,
                          const uint8_t *indices, const uint8_t *colors, uint32_t color_count)
{
    uint32_t depth = color_count <= 16 ? 4 : 8;
    size_t size = ((size_t)width * height * depth + 31) / 32 * 4;
    uint8_t *packed = kerf_scene_allocate(scene, size, 1);
    kerf_palette *palette = packed ? add_palette(scene, colors, color_count) : NULL;
    kerf_ci_img *image = palette ? kerf_scene_add(scene, KERF_KIND_CI_IMG, NULL) : NULL;
    if (!image)
        return false;
    for (uint32_t y = height; y-- > 0;)
        for (uint32_t x = 0; x < width; x++, indices++) {
            size_t at = (size_t)y * width + x;
            if (depth == 8)
                packed[at] = *indices;
            else
                packed[at / 2] |= (uint8_t)((*indices & 15) << (~at & 1) * 4);
        }
    image->width = width;
    image->height = height;
    image->depth = depth;
    image->indices = (kerf_bytes){packed, size};
    tex->format = KERF_TEX_CI | (depth == 4 ? KERF_TEX_4 : KERF_TEX_8);
    return set_picture(
        scene, tex, width, height,
        (kerf_tex_picture){.image = image->node.index, .palette = palette->node.index});
}
