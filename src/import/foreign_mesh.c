/* Assimp's meshes as primitives, with their bones and morph targets. */
#include "import/foreign.h"

enum { MAX_INFLUENCES = 32 };

/* With `base`, the displacements from it. */
static const float *convert_vectors(foreign *self, const struct aiVector3D *source, size_t count,
                                    const float *base)
{
    float *values = source ? model_allocate(self->model, count, 3 * sizeof *values) : NULL;
    for (size_t i = 0; values && i < count; i++) {
        kerf_vec3 from = base ? v3_load(base + 3 * i) : v3(0, 0, 0);
        v3_store(values + 3 * i, v3_sub(foreign_vector(source[i]), from));
    }
    return values;
}

static model_vertices convert_vertices(foreign *self, const struct aiMesh *mesh)
{
    size_t count = mesh->mNumVertices;
    unsigned set = 0;
    aiGetMaterialIntegerArray(self->scene->mMaterials[mesh->mMaterialIndex],
                              AI_MATKEY_UVWSRC(aiTextureType_DIFFUSE, 0), (int *)&set, NULL);
    const struct aiVector3D *places =
        mesh->mTextureCoords[set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set] ? set
                                                                                               : 0];
    float *uvs = places ? model_allocate(self->model, count, 2 * sizeof *uvs) : NULL;
    for (size_t i = 0; uvs && i < count; i++) {
        uvs[2 * i] = finite_float(places[i].x);
        uvs[2 * i + 1] = finite_float(1.0 - places[i].y);
    }
    float *colors =
        mesh->mColors[0] ? model_allocate(self->model, count, 4 * sizeof *colors) : NULL;
    for (size_t i = 0; colors && i < count; i++) {
        struct aiColor4D color = mesh->mColors[0][i];
        v3_store(colors + 4 * i, v3(foreign_color(self, color.r), foreign_color(self, color.g),
                                    foreign_color(self, color.b)));
        colors[4 * i + 3] = (float)clamp(finite_float(color.a), 0, 1);
    }
    if (mesh->mTextureCoords[1] || mesh->mColors[1])
        losses_add(self->losses, "only one set of texture coordinates and of colours is kept",
                   mesh->mName.data);
    return (model_vertices){{convert_vectors(self, mesh->mVertices, count, NULL),
                             convert_vectors(self, mesh->mNormals, count, NULL), uvs, colors}};
}

static void convert_faces(foreign *self, const struct aiMesh *mesh, model_primitive *primitive)
{
    uint32_t *indices = model_allocate(self->model, mesh->mNumFaces, 3 * sizeof *indices);
    primitive->indices = indices;
    for (unsigned i = 0; indices && i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices == 3)
            memcpy(indices + 3 * (size_t)primitive->triangle_count++, mesh->mFaces[i].mIndices,
                   3 * sizeof *indices);
    if (primitive->triangle_count < mesh->mNumFaces)
        losses_add(self->losses, "points and lines are dropped", mesh->mName.data);
}

static void convert_targets(foreign *self, const struct aiMesh *mesh, uint32_t target_count,
                            model_primitive *primitive)
{
    const float *const *base = primitive->vertices.values;
    primitive->targets = model_allocate(self->model, target_count, sizeof *primitive->targets);
    for (unsigned i = 0; primitive->targets && i < mesh->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[i];
        const float **values = primitive->targets[i].values;
        if (target->mNumVertices != mesh->mNumVertices)
            continue;
        values[ATTRIBUTE_POSITION] =
            convert_vectors(self, target->mVertices, mesh->mNumVertices, base[ATTRIBUTE_POSITION]);
        if (base[ATTRIBUTE_NORMAL])
            values[ATTRIBUTE_NORMAL] =
                convert_vectors(self, target->mNormals, mesh->mNumVertices, base[ATTRIBUTE_NORMAL]);
    }
}

static uint32_t most_influences(const struct aiMesh *mesh, uint32_t *counts)
{
    uint32_t most = 0;
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        for (unsigned k = 0; k < mesh->mBones[i]->mNumWeights; k++) {
            uint32_t count = ++counts[mesh->mBones[i]->mWeights[k].mVertexId];
            most = MAX(most, count);
        }
    }
    memset(counts, 0, mesh->mNumVertices * sizeof *counts);
    return MIN((most + 3) / 4 * 4, MAX_INFLUENCES);
}

/* Each mesh's bones join the skin as joints of their own, since their matrices may differ. */
static void convert_bones(foreign *self, const struct aiMesh *mesh, model_skin *skin,
                          model_primitive *primitive)
{
    uint32_t *counts = model_allocate(self->model, mesh->mNumVertices, sizeof *counts);
    size_t width = counts ? most_influences(mesh, counts) : 0;
    uint32_t *joints =
        model_allocate(self->model, mesh->mNumVertices, MAX(width, 1) * sizeof *joints);
    float *weights =
        model_allocate(self->model, mesh->mNumVertices, MAX(width, 1) * sizeof *weights);
    for (unsigned i = 0; i < mesh->mNumBones && counts && joints && weights; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        skin->nodes[skin->joint_count] = foreign_find_node(self, bone->mName.data);
        if (skin->nodes[skin->joint_count] == MODEL_NONE) {
            losses_add(self->losses, "a bone with no node is dropped", bone->mName.data);
            continue;
        }
        for (unsigned k = 0; k < bone->mNumWeights; k++) {
            size_t vertex = bone->mWeights[k].mVertexId;
            if (counts[vertex] == width)
                continue;
            joints[vertex * width + counts[vertex]] = skin->joint_count;
            weights[vertex * width + counts[vertex]++] = finite_float(bone->mWeights[k].mWeight);
        }
        skin->inverse_binds[skin->joint_count++] = foreign_matrix(&bone->mOffsetMatrix);
    }
    primitive->influence_count = (uint32_t)width;
    primitive->joints = joints;
    primitive->weights = weights;
}

static void make_mesh(foreign *self, const struct aiNode *source, model_node *node)
{
    struct aiMesh *const *meshes = self->scene->mMeshes;
    model_mesh mesh = {foreign_name(self, &meshes[source->mMeshes[0]]->mName)};
    size_t bone_count = 0;
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        mesh.target_count = MAX(mesh.target_count, meshes[source->mMeshes[i]]->mNumAnimMeshes);
        bone_count += meshes[source->mMeshes[i]]->mNumBones;
    }
    mesh.primitives = model_allocate(self->model, source->mNumMeshes, sizeof *mesh.primitives);
    model_skin skin = {0, model_allocate(self->model, bone_count, sizeof(uint32_t)),
                       model_allocate(self->model, bone_count, sizeof(affine))};
    for (unsigned i = 0; i < source->mNumMeshes && !self->model->failed; i++) {
        const struct aiMesh *part = meshes[source->mMeshes[i]];
        model_primitive primitive = {.vertex_count = part->mNumVertices,
                                     .material = part->mMaterialIndex,
                                     .vertices = convert_vertices(self, part)};
        convert_faces(self, part, &primitive);
        convert_targets(self, part, mesh.target_count, &primitive);
        if (part->mNumBones > 0)
            convert_bones(self, part, &skin, &primitive);
        if (primitive.triangle_count > 0)
            mesh.primitives[mesh.primitive_count++] = primitive;
    }
    node->mesh = MODEL_ADD(self->model, meshes, mesh);
    if (skin.joint_count > 0)
        node->skin = MODEL_ADD(self->model, skins, skin);
}

void foreign_mesh(foreign *self, const struct aiNode *source, model_node *node)
{
    if (source->mNumMeshes == 0)
        return;
    mesh_user *first = &self->users[source->mMeshes[0]];
    if (first->source && first->source->mNumMeshes == source->mNumMeshes &&
        memcmp(first->source->mMeshes, source->mMeshes, source->mNumMeshes * sizeof(unsigned)) ==
            0) {
        node->mesh = first->mesh;
        node->skin = first->skin;
        return;
    }
    make_mesh(self, source, node);
    *first = (mesh_user){source, node->mesh, node->skin};
}
