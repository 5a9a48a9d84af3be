/* The animation of colours and textures. */
#include "scene/anim.h"

static const frame_clock MAT_CLOCK = {60, 0, 0};

static uint32_t mat_last_frame(const kerf_mat *mat)
{
    return mat->prim_keys.count > 1 ? mat->prim_keys.items[mat->prim_keys.count - 1].frame : 0;
}

void kerf_mat_prim_at(const kerf_mat *mat, double seconds, float rgba[4])
{
    const kerf_color_key *keys = mat->prim_keys.items;
    for (int i = 0; i < 4; i++)
        rgba[i] = mat->combiner.prim[i];
    if (!mat->prim_keys.count)
        return;
    key_span span = span_among_keys(&keys->frame, sizeof *keys, mat->prim_keys.count,
                                    clock_frame(MAT_CLOCK, mat_last_frame(mat), seconds));
    const kerf_color_key *a = &keys[span.before], *b = &keys[span.after];
    double along = a->curve == KERF_CURVE_HOLD ? 0 : span.along;
    for (int i = 0; i < 4; i++)
        rgba[i] = (float)(a->color[i] + ((double)b->color[i] - a->color[i]) * along);
}

/* One of a Tex's three runs of entries, each of which starts with its frame. */
typedef struct tex_track {
    const uint32_t *first_frame;
    size_t stride;
    uint32_t count, flag;
} tex_track;

enum { PICTURES, OFFSETS, TILES, TRACK_COUNT };

static tex_track track_of(const kerf_tex *tex, int which)
{
    if (which == PICTURES)
        return (tex_track){(const uint32_t *)tex->pictures.items, sizeof(kerf_tex_picture),
                           tex->pictures.count, KERF_TEX_FLIPBOOK};
    if (which == OFFSETS)
        return (tex_track){(const uint32_t *)tex->offsets.items, sizeof(kerf_tex_key),
                           tex->offsets.count, KERF_TEX_SCROLL};
    return (tex_track){(const uint32_t *)tex->tiles.items, sizeof(kerf_tex_key), tex->tiles.count,
                       KERF_TEX_ZOOM};
}

static uint32_t track_last_frame(const kerf_tex *tex, tex_track track)
{
    if (track.count < 2)
        return 0;
    if (tex->anim & 2 * track.flag)
        return track.first_frame[(track.count - 1) * track.stride / sizeof(uint32_t)];
    return tex->anim & track.flag ? track.count - 1 : 0;
}

static frame_clock tex_clock(const kerf_tex *tex)
{
    return (frame_clock){60.0 / MAX(tex->frame_rate, 1), 0, 0};
}

static key_span track_span(const kerf_tex *tex, int which, double seconds)
{
    tex_track track = track_of(tex, which);
    uint32_t last_frame = track_last_frame(tex, track);
    double frame = clock_frame(tex_clock(tex), last_frame, seconds);
    if (!last_frame)
        return (key_span){0};
    return tex->anim & 2 * track.flag
               ? span_among_keys(track.first_frame, track.stride, track.count, frame)
               : span_among_frames(track.count, frame);
}

static kerf_vec3 key_between(const kerf_tex_key *keys, key_span span)
{
    const kerf_tex_key *a = &keys[span.before], *b = &keys[span.after];
    return v3_lerp(v3((int32_t)a->x, (int32_t)a->y, 0), v3((int32_t)b->x, (int32_t)b->y, 0),
                   span.along);
}

kerf_posed_tex kerf_tex_at(const kerf_tex *tex, double seconds)
{
    double width = MAX(tex->width, 1), height = MAX(tex->height, 1);
    kerf_vec3 tile = {0}, offset = {0};
    if (tex->tiles.count)
        tile = key_between(tex->tiles.items, track_span(tex, TILES, seconds));
    if (!(tile.x > 0 && tile.y > 0))
        tile = v3(width, height, 0);
    if (tex->offsets.count)
        offset = key_between(tex->offsets.items, track_span(tex, OFFSETS, seconds));
    return (kerf_posed_tex){
        track_span(tex, PICTURES, seconds).before,
        {(float)(tile.x / width), (float)(tile.y / height)},
        {(float)(offset.x / width), (float)((height - offset.y - tile.y) / height)},
    };
}

double surface_duration(const kerf_scene *scene)
{
    double longest = 0;
    for (uint32_t i = 0; i < kerf_scene_count(scene, KERF_KIND_MAT); i++)
        longest = fmax(longest, mat_last_frame(kerf_scene_get(scene, KERF_KIND_MAT, i)) /
                                    MAT_CLOCK.frames_per_second);
    for (uint32_t i = 0; i < kerf_scene_count(scene, KERF_KIND_TEX); i++) {
        const kerf_tex *tex = kerf_scene_get(scene, KERF_KIND_TEX, i);
        for (int which = 0; which < TRACK_COUNT; which++)
            longest = fmax(longest, track_last_frame(tex, track_of(tex, which)) /
                                        tex_clock(tex).frames_per_second);
    }
    return longest;
}
