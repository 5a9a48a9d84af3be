/* The records of materials, textures and images. */
#include "niff/records.h"

static void transfer_combiner(stream *s, kerf_combiner *combiner)
{
    transfer_words(s, combiner->color, 2, "color_type");
    transfer_words(s, combiner->alpha, 2, "alpha_type");
    transfer_words(s, combiner->prim, 4, "prim");
}

static void transfer_mat_2_0(stream *s, kerf_mat *mat)
{
    const size_t key_words = sizeof(kerf_color_key) / 4;
    transfer_words(s, mat->ambient, 4, "ambient");
    transfer_words(s, mat->emission, 4, "emission");
    transfer_words(s, mat->diffuse, 4, "diffuse");
    transfer_word(s, &mat->fog_combiner.type, "type_for_fog");
    transfer_combiner(s, &mat->fog_combiner);
    transfer_external(s, &mat->external_light);
    TRANSFER_COUNT(s, mat->external_texs, 8, "external_tex_num");
    TRANSFER_COUNT(s, mat->prim_keys, 24, "prim_color_anim_num");
    TRANSFER_COUNT(s, mat->fog_prim_keys, 24, "prim_color_anim_num_for_fog");
    transfer_externals(s, &mat->external_texs);
    transfer_words(s, mat->prim_keys.items, mat->prim_keys.count * key_words, "PrimColorAnim");
    transfer_words(s, mat->fog_prim_keys.items, mat->fog_prim_keys.count * key_words,
                   "PrimColorAnim");
}

void transfer_mat(stream *s, void *node, uint32_t tag)
{
    kerf_mat *mat = node;
    record r = named_node_begin(s, node, tag, 0);
    transfer_word(s, &mat->combiner.type, "type");
    transfer_word(s, &mat->shade, "shade_type");
    transfer_combiner(s, &mat->combiner);
    transfer_words(s, mat->user_flags, 8, "user_flag");
    transfer_word(s, &mat->light, "local_light_index");
    TRANSFER_COUNT(s, mat->texs, 4, "tex_num");
    record_block_sizes(s, &r);
    transfer_links(s, &mat->texs, "tex_index");
    if (record_2_0_fields(s, &r, &mat->node.extension, 104))
        transfer_mat_2_0(s, mat);
    else if (s->reading)
        mat->fog_combiner = mat->combiner;
    record_end(s, &r, &mat->node.extension);
}

static void transfer_tex_data(stream *s, kerf_tex *tex)
{
    transfer_word(s, &tex->width, "img_width");
    transfer_word(s, &tex->height, "img_height");
    if (tex->anim) {
        TRANSFER_COUNT(s, tex->tiles, 12, "scale_num");
        TRANSFER_COUNT(s, tex->offsets, 12, "offset_num");
        TRANSFER_COUNT(s, tex->pictures, 8, "img_num");
    } else if (s->reading) {
        tex->tiles.items = stream_allocate(s, 1, sizeof(kerf_tex_key));
        tex->offsets.items = stream_allocate(s, 1, sizeof(kerf_tex_key));
        tex->pictures.items = stream_allocate(s, 1, sizeof(kerf_tex_picture));
        tex->tiles.count = tex->offsets.count = tex->pictures.count = stream_ok(s);
    }
    if (tex->anim)
        TRANSFER_COLUMN(s, tex->tiles, kerf_tex_key, frame, "scale_key");
    TRANSFER_COLUMN(s, tex->tiles, kerf_tex_key, x, "tile_width");
    TRANSFER_COLUMN(s, tex->tiles, kerf_tex_key, y, "tile_height");
    if (tex->anim)
        TRANSFER_COLUMN(s, tex->offsets, kerf_tex_key, frame, "offset_key");
    TRANSFER_COLUMN(s, tex->offsets, kerf_tex_key, x, "offset_x");
    TRANSFER_COLUMN(s, tex->offsets, kerf_tex_key, y, "offset_y");
    if (tex->anim)
        TRANSFER_COLUMN(s, tex->pictures, kerf_tex_picture, frame, "img_key");
    TRANSFER_COLUMN(s, tex->pictures, kerf_tex_picture, image, "img_index");
    for (uint32_t i = 0; s->reading && i < tex->pictures.count; i++)
        tex->pictures.items[i].palette = KERF_NO_LINK;
}

static void transfer_tex_2_0(stream *s, kerf_tex *tex)
{
    transfer_word(s, &tex->filter, "filter");
    transfer_word(s, &tex->perspective_correct, "use_perspective_correction");
    transfer_word(s, &tex->mipmap_levels, "mipmap_level");
    transfer_word(s, &tex->uses_palette, "use_color_palette");
    TRANSFER_COUNT(s, tex->external_images, 8, "external_tex_img_num");
    if (tex->uses_palette) {
        TRANSFER_COLUMN(s, tex->pictures, kerf_tex_picture, palette, "color_palette_index");
        TRANSFER_COLUMN(s, tex->pictures, kerf_tex_picture, palette_block, "tlut_palette_number");
    }
    transfer_externals(s, &tex->external_images);
    if (!tex->uses_palette)
        return;
    if (s->reading) {
        uint32_t count = tex->external_images.count;
        tex->external_palettes.items = stream_allocate(s, count, sizeof(kerf_external));
        tex->external_palettes.count = stream_ok(s) ? count : 0;
    }
    transfer_externals(s, &tex->external_palettes);
}

void transfer_tex(stream *s, void *node, uint32_t tag)
{
    kerf_tex *tex = node;
    record r = named_node_begin(s, node, tag, 52);
    transfer_word(s, &tex->format, "type");
    transfer_word(s, &tex->wrap_s, "wrap_s");
    transfer_word(s, &tex->wrap_t, "wrap_t");
    transfer_word(s, &tex->anim, "anim");
    size_field data_size = size_reserve(s, "data_area_size");
    transfer_word(s, &tex->frame_rate, "anim_frame_rate");
    record_block_sizes(s, &r);
    uint64_t data_start = s->at;
    transfer_tex_data(s, tex);
    size_settle(s, data_size, s->at - data_start);
    if (record_2_0_fields(s, &r, &tex->node.extension, 20))
        transfer_tex_2_0(s, tex);
    record_end(s, &r, &tex->node.extension);
}

void transfer_tex_img(stream *s, void *node, uint32_t tag)
{
    kerf_tex_img *image = node;
    record r = node_begin(s, node, tag, 24);
    record_block_sizes(s, &r);
    transfer_rest(s, &image->pixels, "pixels");
    if (record_2_0_fields(s, &r, &image->node.extension, 4)) {
        TRANSFER_COUNT(s, image->mipmap_offsets, 4, "mipmap_max_level");
        transfer_links(s, &image->mipmap_offsets, "mipmap_img_offset");
    }
    record_end(s, &r, &image->node.extension);
}

void transfer_ci_img(stream *s, void *node, uint32_t tag)
{
    kerf_ci_img *image = node;
    record r = named_node_begin(s, node, tag, 0);
    transfer_word(s, &image->width, "width");
    transfer_word(s, &image->height, "height");
    transfer_word(s, &image->depth, "pixel_depth");
    transfer_words(s, image->reserved, COUNT_OF(image->reserved), "reserved");
    record_block_sizes(s, &r);
    transfer_rest(s, &image->indices, "indices");
    record_end(s, &r, &image->node.extension);
}

void transfer_palette(stream *s, void *node, uint32_t tag)
{
    kerf_palette *palette = node;
    record r = named_node_begin(s, node, tag, 0);
    TRANSFER_COUNT(s, palette->colors, 2, "color_num");
    if (palette->colors.count % 2)
        stream_fail(s, s->at - 4, "color_num", "is %u, not 16 or 256", palette->colors.count);
    transfer_word(s, &palette->type, "color_type");
    transfer_words(s, palette->reserved, COUNT_OF(palette->reserved), "reserved");
    record_block_sizes(s, &r);
    for (uint32_t i = 0; i + 1 < palette->colors.count; i += 2) {
        uint16_t *pair = &palette->colors.items[i];
        uint32_t word = (uint32_t)pair[0] << 16 | pair[1];
        transfer_word(s, &word, "color");
        if (s->reading) {
            pair[0] = (uint16_t)(word >> 16);
            pair[1] = (uint16_t)word;
        }
    }
    record_end(s, &r, &palette->node.extension);
}
