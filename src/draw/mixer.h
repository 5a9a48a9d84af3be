/* A painter for surfaces whose colour is more than a product: it works out (A - B) * C + D once or
 * twice, as the Nintendo 64 does, and adds that console's fog. */
#ifndef KERF_DRAW_MIXER_H
#define KERF_DRAW_MIXER_H

#include "draw/painter.h"

/* Adding MIX_ALPHA gives an input's alpha in place of red, green and blue. */
typedef enum mix_input {
    MIX_ZERO,
    MIX_ONE,
    MIX_EARLIER,        /* The first step's result. */
    MIX_TEXTURE,        /* The material's. */
    MIX_SECOND_TEXTURE, /* The mix's. */
    MIX_COLOR,          /* The material's. */
    MIX_FACE_COLOR,
    MIX_VERTEX_COLOR,
    MIX_LIGHTING, /* White unless the material is lit. */
    MIX_ALPHA,
} mix_input;

/* What a mixer needs beyond a draw_material. */
typedef struct draw_mix {
    int color[2][4], alpha[2][4]; /* For each step, the inputs A, B, C and D. */
    draw_texture second_texture;
    float uv_transforms[2][4]; /* For each texture: the factors of u and v, then their offsets. */
    float ambient[3], diffuse[3], emission[3];
    bool faceted;     /* One normal and one colour for the whole of each triangle. */
    bool reflects;    /* Texture coordinates come from the normal. */
    bool shows_backs; /* In place of the fronts. */
    bool decal;       /* Wins over other triangles in its plane. */
} draw_mix;

/* Fog goes by depth as a projection from `near` to `far` stores it, from 0 to 1. */
typedef struct draw_fog {
    float color[3], near, far, start, end;
} draw_fog;

typedef struct mixer {
    painter painter; /* Begin and draw with this. */
    int uniforms[12];
} mixer;

kerf_status mixer_open(mixer *self, kerf_error *error);

/* Both hold, after painter_begin(), until they are set again. `fog` may be NULL. */
void mixer_set(const mixer *self, const draw_mix *mix);
void mixer_set_fog(const mixer *self, const draw_fog *fog);

/* The material's colour times its texture. */
draw_mix mix_plain(void);

#endif
