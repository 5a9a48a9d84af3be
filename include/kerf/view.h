/** Looking at things, in a window or as a picture. It takes OpenGL 3.3; a picture takes no display.
 *  Call these on the program's main thread. */
#ifndef KERF_VIEW_H
#define KERF_VIEW_H

#include <kerf/scene.h>
#include <kerf/terrain.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The first view. */
typedef struct kerf_view_options {
    size_t struct_size;
    const char *title;      /**< Of the window. */
    uint32_t width, height; /**< In pixels, up to 8,192. Default: 1280 by 720. */
    bool has_eye, has_at;   /**< Without them, the view takes in the whole. */
    bool wireframe;         /**< Draw the triangles' edges. */
    bool show_tiers;        /**< Colour a terrain's chunks by tier. */
    bool colls;             /**< Outline a scene's Colls. */
    bool whole;             /**< Take in the whole of a scene, even if it has a Cam. */
    kerf_vec3 eye, at;      /**< `at` is the point in the middle of the picture. */
    double pixels;          /**< A terrain's greatest error on the screen. Default: 2. */
    double seconds;         /**< The moment of a scene's animation to start from. */
} kerf_view_options;

/** Shows a store. `options` may be NULL.
 *
 *  With `png` NULL, opens a window to fly in, and returns when it is closed or the host cancels.
 *  Otherwise draws one picture, to be passed to kerf_bytes_free(). Fails with KERF_ERROR_IO if
 *  there is no OpenGL, or no display for a window. */
KERF_API kerf_status kerf_view_terrain(const kerf_host *host, const kerf_terrain *terrain,
                                       const kerf_view_options *options, kerf_bytes *png,
                                       kerf_error *error);

/** As kerf_view_terrain(), for a scene with sound links: through its first Cam if it has one. */
KERF_API kerf_status kerf_view_scene(const kerf_host *host, const kerf_scene *scene,
                                     const kerf_view_options *options, kerf_bytes *png,
                                     kerf_error *error);

#ifdef __cplusplus
}
#endif

#endif
