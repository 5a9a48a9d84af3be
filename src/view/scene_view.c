#include "view/orbit.h"
#include "view/scene_frame.h"

#include <kerf/view.h>

#include <inttypes.h>
#include <stdio.h>

/* The view takes in an animation at this many moments, so that it is the same whatever the time. */
enum { FRAMING_MOMENTS = 8 };

static const double FRAME_SECONDS = 1.0 / 60;

typedef struct viewer {
    kerf_view_options options;
    canvas *canvas;
    scene_frame frame;
    orbit camera;
    box3 all;
    uint32_t cam; /* Among the Scene's Cams; their number stands for the view of the whole. */
    bool is_steered, is_paused;
    double seconds;
} viewer;

static kerf_status measure_whole(viewer *self, kerf_error *error)
{
    double duration = kerf_pose_duration(self->frame.pose);
    box3 all = box3_empty(), now;
    for (int i = 0; i < (duration > 0 ? FRAMING_MOMENTS : 1); i++) {
        kerf_pose_set(self->frame.pose, duration * i / (FRAMING_MOMENTS - 1), NULL);
        TRY(scene_frame_bounds(&self->frame, &now, error));
        all = box3_union(all, now);
    }
    if (box3_is_empty(all))
        host_report(self->frame.host, KERF_NOTICE, "the scene has no triangles to draw");
    self->all = box3_is_empty(all) ? (box3){{-1, -1, -1}, {1, 1, 1}} : all;
    return KERF_OK;
}

/* Files leave placeholders in a Cam's sides, and some Cams are not placed at all. */
static void look_through(viewer *self, const kerf_cam *cam)
{
    const kerf_pose *pose = self->frame.pose;
    const place_state *lookat = pose_state_of(pose, (kerf_ref){KERF_KIND_OBJ, cam->lookat});
    kerf_posed_cam posed = kerf_pose_cam(pose, cam);
    kerf_vec3 eye = v3(posed.eye[0], posed.eye[1], posed.eye[2]);
    if (lookat ? !(v3_distance(lookat->world.origin, eye) > 0) : cam->eye == KERF_NO_LINK)
        return;
    orbit *camera = &self->camera;
    camera->eye = eye;
    camera->up = v3(posed.up[0], posed.up[1], posed.up[2]);
    kerf_vec3 forward = v3(posed.forward[0], posed.forward[1], posed.forward[2]);
    /* From outside, circle the scene; from within, a point just ahead. */
    kerf_vec3 to_middle = v3_sub(camera->whole.center, camera->eye);
    double distance = v3_length(to_middle) > camera->whole.radius ? v3_dot(to_middle, forward) : 0;
    camera->target =
        v3_add_scaled(camera->eye, forward, fmax(distance, camera->whole.radius / 100));
    if (cam->fovy > 0 && cam->fovy < 180)
        camera->field_degrees = cam->fovy;
    double height = (double)cam->top_clip - cam->bottom_clip, fitting = 2 * camera->whole.radius;
    if (cam->type == KERF_CAM_ORTHOGRAPHIC)
        camera->flat_height = height > 0 && height < 100 * fitting ? height : fitting;
}

static void aim(viewer *self)
{
    const kerf_scene *scene = self->frame.scene;
    const kerf_view_options *options = &self->options;
    self->camera =
        orbit_around(self->all, (double)self->frame.setting.width / self->frame.setting.height);
    const kerf_cam *cam = self->cam < scene->cams.count
                              ? kerf_scene_get(scene, KERF_KIND_CAM, scene->cams.items[self->cam])
                              : NULL;
    if (cam) {
        kerf_pose_set(self->frame.pose, self->seconds, NULL);
        look_through(self, cam);
    }
    if (options->has_eye)
        self->camera.eye = options->eye;
    if (options->has_at)
        self->camera.target = options->at;
}

static kerf_status start(viewer *self, bool is_image, kerf_error *error)
{
    scene_frame *frame = &self->frame;
    const kerf_view_options *options = &self->options;
    if (options->has_eye && options->has_at && v3_distance(options->eye, options->at) == 0)
        return FAIL(error, KERF_ERROR_ARGUMENT,
                    "the camera must look at a point other than its eye");
    canvas_options where = {options->title, options->width, options->height, is_image};
    frame->wireframe = options->wireframe;
    frame->colls = options->colls;
    self->seconds = options->seconds;
    self->cam =
        options->whole || options->has_eye || options->has_at ? frame->scene->cams.count : 0;
    TRY(kerf_pose_create(frame->scene, &frame->pose, error));
    TRY(scene_stock_open(&frame->stock, frame->host, frame->pose, error));
    TRY(canvas_open(frame->host, where, &self->canvas, error));
    TRY(mixer_open(&frame->mixer, error));
    return measure_whole(self, error);
}

static kerf_status draw(viewer *self, kerf_error *error)
{
    draw_setting *setting = &self->frame.setting;
    TRY(canvas_begin(self->canvas, &setting->width, &setting->height, error));
    if (!self->is_steered)
        aim(self);
    setting->camera = orbit_camera(&self->camera);
    return scene_frame_draw(&self->frame, self->seconds, error);
}

static void obey(viewer *self, const canvas_input *input)
{
    const bool *pressed = input->pressed;
    self->frame.wireframe ^= pressed['f'];
    self->frame.colls ^= pressed['c'];
    self->is_paused = (self->is_paused ^ pressed[' ']) || pressed[','] || pressed['.'];
    self->seconds +=
        self->is_paused ? (pressed['.'] - pressed[',']) * FRAME_SECONDS : input->seconds;
    self->seconds = pressed['r'] ? self->options.seconds : fmax(self->seconds, 0);
    if (pressed['v']) {
        self->cam = (self->cam + 1) % (self->frame.scene->cams.count + 1);
        self->options.has_eye = self->options.has_at = false;
    }
    self->is_steered =
        (orbit_steer(&self->camera, input) || self->is_steered) && !pressed['v'] && !pressed['r'];
}

static void show_counts(const viewer *self, bool is_animated)
{
    char title[512], time[48] = "";
    if (is_animated)
        snprintf(time, sizeof time, ", %.2f s%s", self->seconds, self->is_paused ? ", paused" : "");
    snprintf(title, sizeof title, "%.300s: %" PRIu64 " triangles%s%s%s",
             self->options.title ? self->options.title : "kerf", self->frame.triangle_count, time,
             self->frame.colls ? ", Colls" : "", self->frame.wireframe ? ", wireframe" : "");
    canvas_set_title(self->canvas, title);
}

static kerf_status play(viewer *self, kerf_error *error)
{
    bool is_animated = kerf_pose_duration(self->frame.pose) > 0;
    for (canvas_input input = {.changed = true};
         !input.quit && host_progress(self->frame.host, 0);) {
        if (input.changed || (is_animated && !self->is_paused)) {
            obey(self, &input);
            TRY(draw(self, error));
            canvas_show(self->canvas);
            show_counts(self, is_animated);
        }
        canvas_poll(self->canvas, !is_animated || self->is_paused, &input);
    }
    return KERF_OK;
}

kerf_status kerf_view_scene(const kerf_host *given, const kerf_scene *scene,
                            const kerf_view_options *options, kerf_bytes *png, kerf_error *error)
{
    kerf_host host = host_resolve(given);
    viewer self = {.frame = {&host, scene}};
    if (png)
        *png = (kerf_bytes){0};
    TRY(sized_struct_read(&self.options, sizeof self.options, options, error));
    kerf_status status = start(&self, png != NULL, error);
    if (status == KERF_OK)
        status = png ? draw(&self, error) : play(&self, error);
    if (status == KERF_OK && png)
        status = canvas_shot(self.canvas, png, error);
    ARRAY_FREE(&host, &self.frame.items);
    scene_stock_close(&self.frame.stock);
    kerf_pose_free(self.frame.pose);
    canvas_close(self.canvas);
    return status;
}
