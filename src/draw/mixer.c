#include "draw/mixer.h"

#include <epoxy/gl.h>

/* Inputs are chosen by comparisons, as software renderers are very slow to index an array. */
static const char FRAGMENT_SHADER[] =
    "#version 330 core\n"
    "in vec3 place, facing;\n"
    "in vec2 texel;\n"
    "in vec4 tint;\n"
    "flat in vec4 first_tint, face_tint;\n"
    "uniform sampler2D image, second_image;\n"
    "uniform vec4 base_color, light_places[8], uv_transforms[2], fog_range;\n"
    "uniform vec3 ambient, light_colors[8], responses[3], fog_color;\n"
    "uniform ivec4 color_steps[2], alpha_steps[2];\n"
    "uniform int light_count;\n"
    "uniform bool lit, faceted, reflects, foggy;\n"
    "uniform float alpha_cutoff;\n"
    "out vec4 result;\n"
    "vec4 first, second, lighting;\n"
    "vec4 pick(int number) {\n"
    "    int i = number >= 9 ? number - 9 : number;\n"
    "    vec4 value = i < 2 ? vec4(i) : i == 2 ? result : i == 3 ? first : i == 4 ? second\n"
    "        : i == 5 ? base_color : i == 6 ? face_tint : i == 8 ? lighting\n"
    "        : faceted ? first_tint : tint;\n"
    "    return number >= 9 ? value.aaaa : value;\n"
    "}\n"
    "vec4 work_out(ivec4 s) {\n"
    "    return clamp((pick(s.x) - pick(s.y)) * pick(s.z) + pick(s.w), 0.0, 1.0);\n"
    "}\n"
    "void main() {\n"
    "    vec3 n = cross(dFdx(place), dFdy(place));\n"
    "    n = normalize(faceted ? n : gl_FrontFacing ? facing : -facing);\n"
    "    vec2 uv = reflects ? n.xy * 0.5 + 0.5 : texel;\n"
    "    first = texture(image, uv * uv_transforms[0].xy + uv_transforms[0].zw);\n"
    "    second = texture(second_image, uv * uv_transforms[1].xy + uv_transforms[1].zw);\n"
    "    result = lighting = vec4(1);\n"
    "    if (lit) {\n"
    "        vec3 light = responses[0] * ambient + responses[2];\n"
    "        for (int i = 0; i < light_count; i++) {\n"
    "            vec3 toward = normalize(light_places[i].xyz - place * light_places[i].w);\n"
    "            light += responses[1] * light_colors[i] * max(dot(n, toward), 0.0);\n"
    "        }\n"
    "        lighting.rgb = min(light, 1.0);\n"
    "    }\n"
    "    result = vec4(work_out(color_steps[0]).rgb, work_out(alpha_steps[0]).a);\n"
    "    result = vec4(work_out(color_steps[1]).rgb, work_out(alpha_steps[1]).a);\n"
    "    if (result.a < alpha_cutoff) discard;\n"
    "    if (foggy) {\n"
    "        float depth = (1.0 + fog_range.x / place.z) / (1.0 - fog_range.x / fog_range.y);\n"
    "        float fog = (depth - fog_range.z) / max(fog_range.w - fog_range.z, 1e-6);\n"
    "        result.rgb = mix(result.rgb, fog_color, clamp(fog, 0.0, 1.0));\n"
    "    }\n"
    "}\n";

enum {
    SECOND_IMAGE,
    UV_TRANSFORMS,
    RESPONSES,
    COLOR_STEPS,
    ALPHA_STEPS,
    FACETED,
    REFLECTS,
    FOGGY,
    FOG_RANGE,
    FOG_COLOR,
};
static const char *const UNIFORMS[] = {
    "second_image", "uv_transforms", "responses", "color_steps", "alpha_steps",
    "faceted",      "reflects",      "foggy",     "fog_range",   "fog_color",
};

kerf_status mixer_open(mixer *self, kerf_error *error)
{
    TRY(painter_open_with(&self->painter, FRAGMENT_SHADER, error));
    for (size_t i = 0; i < COUNT_OF(UNIFORMS); i++)
        self->uniforms[i] = glGetUniformLocation(self->painter.program, UNIFORMS[i]);
    glUseProgram(self->painter.program);
    glUniform1i(self->uniforms[SECOND_IMAGE], 1);
    glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
    glPolygonOffset(1, 16); /* For decals. Depth is reversed, so this brings them nearer. */
    return KERF_OK;
}

void mixer_set(const mixer *self, const draw_mix *mix)
{
    float responses[3][3];
    v3_store(responses[0], v3_load(mix->ambient));
    v3_store(responses[1], v3_load(mix->diffuse));
    v3_store(responses[2], v3_load(mix->emission));
    glUniform3fv(self->uniforms[RESPONSES], 3, responses[0]);
    glUniform4fv(self->uniforms[UV_TRANSFORMS], 2, mix->uv_transforms[0]);
    glUniform4iv(self->uniforms[COLOR_STEPS], 2, mix->color[0]);
    glUniform4iv(self->uniforms[ALPHA_STEPS], 2, mix->alpha[0]);
    glUniform1i(self->uniforms[FACETED], mix->faceted);
    glUniform1i(self->uniforms[REFLECTS], mix->reflects);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, mix->second_texture ? mix->second_texture : self->painter.white);
    glActiveTexture(GL_TEXTURE0);
    glCullFace(mix->shows_backs ? GL_FRONT : GL_BACK);
    if (mix->decal)
        glEnable(GL_POLYGON_OFFSET_FILL);
    else
        glDisable(GL_POLYGON_OFFSET_FILL);
}

void mixer_set_fog(const mixer *self, const draw_fog *fog)
{
    glUniform1i(self->uniforms[FOGGY], fog != NULL);
    if (!fog)
        return;
    glUniform4f(self->uniforms[FOG_RANGE], fog->near, fog->far, fog->start, fog->end);
    glUniform3fv(self->uniforms[FOG_COLOR], 1, fog->color);
}

draw_mix mix_plain(void)
{
    return (draw_mix){
        .color = {{MIX_TEXTURE, MIX_ZERO, MIX_COLOR, MIX_ZERO}, {[3] = MIX_EARLIER}},
        .alpha = {{[3] = MIX_COLOR}, {[3] = MIX_EARLIER}},
        .uv_transforms = {{1, 1, 0, 0}, {1, 1, 0, 0}},
    };
}
