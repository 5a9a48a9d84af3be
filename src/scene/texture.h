/* The images behind a Tex. */
#ifndef KERF_SCENE_TEXTURE_H
#define KERF_SCENE_TEXTURE_H

#include "scene/store.h"

/* The TexImg or CiImg of a picture, or NULL. */
const kerf_scene_node *picture_image(const kerf_scene *scene, const kerf_tex *tex,
                                     uint32_t picture);

/* Whether `image` has all the pixels that `tex` says it has. */
bool image_covers(const kerf_scene_node *image, const kerf_tex *tex);

#endif
