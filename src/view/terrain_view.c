#include "base/text.h"
#include "view/terrain_frame.h"

#include <inttypes.h>
#include <stdio.h>

static const double DEFAULT_PIXELS = 2, LEAST_PIXELS = 0.25, MOST_PIXELS = 256;
enum { CACHE_BYTES = 512 << 20 };

typedef struct viewer {
    kerf_view_options options;
    canvas *canvas;
    terrain_frame frame;
    flight pilot;
    bool is_frozen; /* The selection stays, to be looked at from elsewhere. */
} viewer;

static kerf_status start(viewer *self, bool is_image, kerf_error *error)
{
    terrain_frame *frame = &self->frame;
    const kerf_view_options *options = &self->options;
    canvas_options where = {options->title, options->width, options->height, is_image};
    frame->pixels = options->pixels != 0 ? options->pixels : DEFAULT_PIXELS;
    frame->wireframe = options->wireframe;
    frame->show_tiers = options->show_tiers;
    TRY(flight_start(&self->pilot, frame->terrain, options, error));
    TRY(canvas_open(frame->host, where, &self->canvas, error));
    TRY(painter_open(&frame->painter, error));
    TRY(kerf_selection_create(frame->terrain, &frame->selection, error));
    TRY(chunk_cache_open(frame->host, frame->terrain, CACHE_BYTES, &frame->cache, error));
    bool lacked;
    chunk_cache_get(frame->cache, 0);
    return chunk_cache_turn(frame->cache, true, &lacked, error);
}

static kerf_status take_picture(viewer *self, kerf_bytes *png, kerf_error *error)
{
    terrain_frame *frame = &self->frame;
    TRY(canvas_begin(self->canvas, &frame->width, &frame->height, error));
    for (bool lacked = true; lacked;) {
        TRY(terrain_frame_select(frame, &self->pilot, error));
        TRY(chunk_cache_turn(frame->cache, true, &lacked, error));
    }
    TRY(terrain_frame_draw(frame, &self->pilot, error));
    return canvas_shot(self->canvas, png, error);
}

static kerf_status obey(viewer *self, const canvas_input *input, kerf_error *error)
{
    terrain_frame *frame = &self->frame;
    const bool *pressed = input->pressed;
    frame->wireframe ^= pressed['f'];
    frame->show_tiers ^= pressed['t'];
    frame->no_morph ^= pressed['m'];
    self->is_frozen ^= pressed[' '];
    if (pressed['+'] || pressed['='] || pressed['-'])
        frame->pixels = clamp(frame->pixels * (pressed['-'] ? 2 : 0.5), LEAST_PIXELS, MOST_PIXELS);
    if (pressed['r'])
        return flight_start(&self->pilot, frame->terrain, &self->options, error);
    return flight_steer(&self->pilot, input, error);
}

static void show_counts(const viewer *self, bool loading)
{
    const terrain_frame *frame = &self->frame;
    char title[512];
    snprintf(title, sizeof title,
             "%.300s: %" PRIu32 " chunk%s, %" PRIu64 " triangle%s, %g pixel%s, %.5g m up%s%s%s%s",
             self->options.title ? self->options.title : "kerf", frame->selection->count,
             plural(frame->selection->count), frame->triangle_count, plural(frame->triangle_count),
             frame->pixels, frame->pixels == 1 ? "" : "s", self->pilot.clearance,
             frame->wireframe ? ", wireframe" : "", frame->show_tiers ? ", tiers" : "",
             self->is_frozen ? ", frozen" : "", loading ? ", loading" : "");
    canvas_set_title(self->canvas, title);
}

static kerf_status fly(viewer *self, kerf_error *error)
{
    terrain_frame *frame = &self->frame;
    for (bool lacked = true; host_progress(frame->host, 0);) {
        canvas_input input;
        canvas_poll(self->canvas, !lacked, &input);
        if (input.quit)
            break;
        if (!input.changed && !lacked)
            continue;
        TRY(obey(self, &input, error));
        TRY(canvas_begin(self->canvas, &frame->width, &frame->height, error));
        if (!self->is_frozen)
            TRY(terrain_frame_select(frame, &self->pilot, error));
        TRY(terrain_frame_draw(frame, &self->pilot, error));
        chunk_cache_get(frame->cache, 0);
        TRY(chunk_cache_turn(frame->cache, false, &lacked, error));
        canvas_show(self->canvas);
        show_counts(self, lacked);
    }
    return KERF_OK;
}

kerf_status kerf_view_terrain(const kerf_host *given, const kerf_terrain *terrain,
                              const kerf_view_options *options, kerf_bytes *png, kerf_error *error)
{
    kerf_host host = host_resolve(given);
    viewer self = {.frame = {&host, terrain}};
    if (png)
        *png = (kerf_bytes){0};
    TRY(sized_struct_read(&self.options, sizeof self.options, options, error));
    kerf_status status = start(&self, png != NULL, error);
    if (status == KERF_OK)
        status = png ? take_picture(&self, png, error) : fly(&self, error);
    chunk_cache_close(self.frame.cache);
    kerf_selection_free(self.frame.selection);
    ARRAY_FREE(&host, &self.frame.chunks);
    ARRAY_FREE(&host, &self.frame.stitches);
    canvas_close(self.canvas);
    return status;
}
