/* Assimp's materials as a model's, and the textures that they name or hold. */
#include "import/foreign.h"

#include <stdlib.h>

typedef struct known_image {
    const char *path;
    uint32_t index;
} known_image;

typedef struct image_list {
    known_image *items;
    size_t count;
} image_list;

/* A path is "*" and a number, or else names the file that the texture was made from. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *path)
{
    if (path[0] == '*') {
        unsigned long index = strtoul(path + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (strcmp(path_last_part(scene->mTextures[i]->mFilename.data), path_last_part(path)) == 0)
            return scene->mTextures[i];
    return NULL;
}

static kerf_status add_embedded(model *owner, const char *name, const struct aiTexture *texture,
                                uint32_t *index, kerf_error *error)
{
    if (texture->mHeight == 0) /* Then it holds a file, of mWidth bytes. */
        return model_add_image(owner, name,
                               (byte_span){(const uint8_t *)texture->pcData, texture->mWidth},
                               index, error);
    image picture = {texture->mWidth, texture->mHeight};
    picture.pixels = model_allocate(owner, image_size(&picture), 1);
    for (size_t i = 0; picture.pixels && i < image_size(&picture) / 4; i++) {
        struct aiTexel texel = texture->pcData[i];
        memcpy(picture.pixels + 4 * i, (uint8_t[]){texel.r, texel.g, texel.b, texel.a}, 4);
    }
    if (picture.pixels)
        *index = MODEL_ADD(owner, images, (model_image){name, picture});
    return model_status(owner, error);
}

static kerf_status add_file(const foreign *self, const char *name, const char *path,
                            uint32_t *index, kerf_error *error)
{
    input_file file;
    TRY(folder_read(self->folder, path, &file, error));
    model_note_input(self->model, file.bytes);
    kerf_status status = model_add_image(self->model, name, file.bytes, index, error);
    if (status != KERF_OK)
        error_prefix(error, "%s", path);
    input_file_close(&file);
    return status;
}

static uint32_t load_image(foreign *self, const char *path)
{
    const struct aiTexture *embedded = find_embedded(self->scene, path);
    const char *stem = path[0] == '*' ? NULL : model_file_stem(self->model, path);
    const char *name = model_ascii_name(self->model, stem);
    uint32_t index = MODEL_NONE;
    kerf_error cause;
    kerf_status status = embedded ? add_embedded(self->model, name, embedded, &index, &cause)
                                  : add_file(self, name, path, &index, &cause);
    self->model->failed |= status == KERF_ERROR_NO_MEMORY;
    if (status != KERF_OK && !self->model->failed)
        host_report(self->model->host, KERF_WARNING, "a texture is left out: %s", cause.message);
    return index;
}

static uint32_t find_image(foreign *self, image_list *known, const char *path)
{
    for (size_t i = 0; i < known->count; i++)
        if (strcmp(known->items[i].path, path) == 0)
            return known->items[i].index;
    known_image added = {model_text(self->model, path), load_image(self, path)};
    if (added.path)
        known->items[known->count++] = added;
    return added.index;
}

static model_wrap wrap_of(enum aiTextureMapMode mode)
{
    return mode == aiTextureMapMode_Mirror                                    ? WRAP_MIRROR
           : mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? WRAP_CLAMP
                                                                              : WRAP_REPEAT;
}

static void convert_texture(foreign *self, const struct aiMaterial *source, image_list *known,
                            model_material *material)
{
    enum aiTextureType type = aiGetMaterialTextureCount(source, aiTextureType_DIFFUSE)
                                  ? aiTextureType_DIFFUSE
                                  : aiTextureType_BASE_COLOR;
    struct aiString path;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (aiGetMaterialTexture(source, type, 0, &path, NULL, NULL, NULL, NULL, modes, NULL) ==
        aiReturn_SUCCESS)
        material->image = find_image(self, known, path.data);
    material->wrap_s = wrap_of(modes[0]);
    material->wrap_t = wrap_of(modes[1]);
    if (material->image != MODEL_NONE && aiGetMaterialTextureCount(source, aiTextureType_OPACITY))
        material->alpha =
            image_has_partial_alpha(&self->model->images.items[material->image].picture)
                ? ALPHA_BLEND
                : ALPHA_MASK;
    for (enum aiTextureType other = aiTextureType_SPECULAR; other <= aiTextureType_UNKNOWN;
         other++) {
        if (other != aiTextureType_BASE_COLOR && other != aiTextureType_OPACITY &&
            aiGetMaterialTextureCount(source, other)) {
            losses_add(self->losses, "textures other than the base colour's are dropped",
                       material->name);
            break;
        }
    }
}

static void convert_colors(foreign *self, const struct aiMaterial *source, model_material *material)
{
    struct aiColor4D color = {1, 1, 1, 1}, glow = {0}, shine = {0};
    aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color);
    aiGetMaterialColor(source, AI_MATKEY_COLOR_EMISSIVE, &glow);
    aiGetMaterialColor(source, AI_MATKEY_COLOR_SPECULAR, &shine);
    /* Tools leave a default grey or black beside a texture, which they do not multiply it by. */
    bool is_default = material->image != MODEL_NONE && !self->is_linear && color.r == color.g &&
                      color.g == color.b;
    const float colors[] = {color.r, color.g, color.b}, glows[] = {glow.r, glow.g, glow.b};
    for (int i = 0; i < 3; i++) {
        material->color[i] = is_default ? 1 : foreign_color(self, colors[i]);
        material->emission[i] = foreign_color(self, glows[i]);
    }
    if (shine.r + shine.g + shine.b > 0)
        losses_add(self->losses, "specular highlights are dropped", material->name);
    float opacity = 1;
    aiGetMaterialFloatArray(source, AI_MATKEY_OPACITY, &opacity, NULL);
    /* Exporters disagree on which way transparency runs, so 0 nearly always means opaque. */
    if (opacity > 0 && opacity < 1) {
        material->color[3] = opacity;
        material->alpha = ALPHA_BLEND;
    }
}

void foreign_materials(foreign *self)
{
    image_list known = {
        model_allocate(self->model, self->scene->mNumMaterials, sizeof(known_image))};
    for (unsigned i = 0; i < self->scene->mNumMaterials && !self->model->failed; i++) {
        const struct aiMaterial *source = self->scene->mMaterials[i];
        model_material material = model_blank_material();
        struct aiString name = {0};
        int two_sided = 0, shading = 0;
        aiGetMaterialString(source, AI_MATKEY_NAME, &name);
        aiGetMaterialIntegerArray(source, AI_MATKEY_TWOSIDED, &two_sided, NULL);
        aiGetMaterialIntegerArray(source, AI_MATKEY_SHADING_MODEL, &shading, NULL);
        material.name = foreign_name(self, &name);
        material.double_sided = two_sided != 0;
        material.unlit = shading == aiShadingMode_NoShading;
        convert_texture(self, source, &known, &material);
        convert_colors(self, source, &material);
        (void)MODEL_ADD(self->model, materials, material);
    }
}
