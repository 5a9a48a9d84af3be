/* What an animation holds at a time, before constraints and IK. */
#ifndef KERF_SCENE_ANIM_H
#define KERF_SCENE_ANIM_H

#include "geom/matrix.h"
#include "scene/store.h"

#include <kerf/pose.h>

typedef struct local_pose {
    affine_parts parts;
    kerf_vec3 unique_scale;
} local_pose;

/* `anim` may be NULL, which gives the identity. */
local_pose anim_sample(const kerf_anim *anim, double seconds);

/* How time becomes frames for an Anim, and for the morphs of the Obj that links it. */
typedef struct frame_clock {
    double frames_per_second;
    uint32_t last_frame; /* Of the Anim itself; 0 if it is still. */
    uint32_t loop;
} frame_clock;

/* `anim` may be NULL. */
frame_clock anim_clock(const kerf_anim *anim);

/* The frame, from 0 to `last_frame`, of an animation that runs by `clock`. */
double clock_frame(frame_clock clock, uint32_t last_frame, double seconds);

/* Two neighbouring keys, or the same one twice, and how far a frame lies between them. */
typedef struct key_span {
    uint32_t before, after;
    double along;
} key_span;

/* `first_frame` is the frame of the first of `count` keys, at least one, `stride` bytes apart. */
key_span span_among_keys(const uint32_t *first_frame, size_t stride, uint32_t count, double frame);
/* For `count` entries, one a frame. */
key_span span_among_frames(uint32_t count, double frame);

/* The longest of the scene's colour and texture animations, in seconds. */
double surface_duration(const kerf_scene *scene);

#endif
