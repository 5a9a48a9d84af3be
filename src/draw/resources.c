/* Meshes and textures on the graphics card. */
#include "draw/painter.h"

#include <epoxy/gl.h>

/* In the order of the shader's inputs. */
static const struct {
    GLint size;
    GLenum type;
    size_t offset;
} ATTRIBUTES[] = {
    {3, GL_FLOAT, offsetof(draw_vertex, position)},
    {3, GL_FLOAT, offsetof(draw_vertex, normal)},
    {2, GL_FLOAT, offsetof(draw_vertex, uv)},
    {4, GL_UNSIGNED_BYTE, offsetof(draw_vertex, color)},
    {4, GL_FLOAT, offsetof(draw_vertex, morph)},
    {4, GL_UNSIGNED_BYTE, offsetof(draw_vertex, face_color)},
};

void draw_mesh_set(draw_mesh *mesh, const draw_vertex *vertices, size_t vertex_count,
                   const uint32_t *indices, size_t index_count)
{
    GLenum usage = mesh->array ? GL_STREAM_DRAW : GL_STATIC_DRAW;
    if (!mesh->array) {
        glGenVertexArrays(1, &mesh->array);
        glGenBuffers(2, mesh->buffers);
    }
    glBindVertexArray(mesh->array);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertex_count * sizeof *vertices), vertices, usage);
    for (GLuint i = 0; i < COUNT_OF(ATTRIBUTES); i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, ATTRIBUTES[i].size, ATTRIBUTES[i].type,
                              ATTRIBUTES[i].type != GL_FLOAT, sizeof *vertices,
                              (void *)ATTRIBUTES[i].offset); /* NOLINT(performance-no-int-to-ptr) */
    }
    mesh->is_indexed = indices != NULL;
    mesh->count = (uint32_t)(indices ? index_count : vertex_count);
    if (!indices)
        return;
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(index_count * sizeof *indices), indices,
                 usage);
}

void draw_mesh_free(draw_mesh *mesh)
{
    if (mesh->array) {
        glDeleteVertexArrays(1, &mesh->array);
        glDeleteBuffers(2, mesh->buffers);
    }
    *mesh = (draw_mesh){0};
}

draw_texture draw_texture_make(const draw_image *image)
{
    static const GLint wraps[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE};
    GLint filter = image->nearest ? GL_NEAREST : GL_LINEAR;
    draw_texture texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)image->width, (GLsizei)image->height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, image->rgba);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[image->wrap_u]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[image->wrap_v]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    image->mipmaps ? GL_LINEAR_MIPMAP_LINEAR : filter);
    if (image->mipmaps)
        glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

void draw_texture_free(draw_texture texture)
{
    if (texture)
        glDeleteTextures(1, &texture);
}
