#include "fuzz/scene_use.h"

#include <kerf/hit.h>
#include <kerf/import.h>
#include <kerf/niff.h>
#include <math.h>
#include <string.h>

enum { LARGEST_BLOCK = 1 << 20, MOST_HITS = 4 };

static void *reallocate(void *user, void *block, size_t size)
{
    (void)user;
    if (size == 0)
        free(block);
    return size == 0 || size > LARGEST_BLOCK ? NULL : realloc(block, size);
}

const kerf_host frugal_host = {.struct_size = sizeof(kerf_host), .reallocate = reallocate};

static void forbid_warning(void *user, kerf_severity severity, const char *message)
{
    (void)user;
    if (severity == KERF_WARNING)
        (void)fprintf(stderr, "%s\n", message);
    REQUIRE(severity != KERF_WARNING);
}

/* For reading what kerf wrote. */
static const kerf_host strict_host = {
    .struct_size = sizeof(kerf_host), .reallocate = reallocate, .report = forbid_warning};

static void use_shape(const kerf_scene *scene, const kerf_pose *pose, uint32_t place,
                      const kerf_shape *shape)
{
    uint32_t count = kerf_shape_tri_count(scene, shape);
    uint32_t *mats = malloc(count * sizeof *mats + 1);
    REQUIRE(mats);
    kerf_shape_mats(scene, shape, kerf_pose_place(pose, place)->branch.mat, mats);
    for (uint32_t i = 0; i < count; i++) {
        kerf_posed_tri tri;
        kerf_pose_tris(pose, place, shape, i, 1, &tri);
        REQUIRE(mats[i] == KERF_NO_LINK || kerf_scene_get(scene, KERF_KIND_MAT, mats[i]));
    }
    free(mats);
}

static void use_places(const kerf_scene *scene, const kerf_pose *pose)
{
    for (uint32_t i = 0; i < kerf_pose_count(pose); i++) {
        const kerf_branch *branch = &kerf_pose_place(pose, i)->branch;
        REQUIRE(branch->parent == KERF_NO_LINK || branch->parent < i);
        REQUIRE(kerf_pose_find(pose, branch->node->kind, branch->node->index) == i);
        const kerf_obj *obj = (const kerf_obj *)branch->node;
        const kerf_shape *shape = branch->node->kind == KERF_KIND_OBJ
                                      ? kerf_scene_get(scene, KERF_KIND_SHAPE, obj->shape)
                                      : NULL;
        if (shape)
            use_shape(scene, pose, i, shape);
    }
    for (uint32_t i = 0; i < kerf_scene_count(scene, KERF_KIND_CAM); i++)
        kerf_pose_cam(pose, kerf_scene_get(scene, KERF_KIND_CAM, i));
}

static void require_sound_hits(const kerf_scene *scene, const kerf_hit *hits, size_t count)
{
    for (size_t i = 0; i < count && i < MOST_HITS; i++) {
        const kerf_obj *obj = kerf_scene_get(scene, KERF_KIND_OBJ, hits[i].obj);
        const kerf_coll *coll = obj ? kerf_scene_get(scene, KERF_KIND_COLL, obj->coll) : NULL;
        REQUIRE(coll && hits[i].volume < coll->volumes.count);
        REQUIRE(hits[i].distance >= (i ? hits[i - 1].distance : 0));
        for (int k = 0; k < 3; k++)
            REQUIRE(isfinite(hits[i].point[k]) && isfinite(hits[i].normal[k]));
    }
}

static void use_collider(const kerf_scene *scene, const kerf_collider *collider)
{
    static const double rays[][2][3] = {
        {{0.3, 20, 0.4}, {0, -1, 0}}, {{-9, 0, 0}, {1, 0, 0}}, {{5, 4, 3}, {-5, -4, -3}}};
    for (size_t i = 0; i < sizeof rays / sizeof *rays; i++) {
        kerf_hit first, hits[MOST_HITS];
        size_t count = kerf_hit_ray(collider, rays[i][0], rays[i][1], INFINITY, hits, MOST_HITS);
        require_sound_hits(scene, hits, count);
        REQUIRE(kerf_hit_first(collider, rays[i][0], rays[i][1], INFINITY, &first) == (count > 0));
        require_sound_hits(scene, hits, kerf_hit_sphere(collider, rays[i][0], 25, hits, MOST_HITS));
    }
}

static void use_pose(const kerf_scene *scene)
{
    kerf_error error;
    kerf_pose *pose;
    kerf_collider *collider;
    if (!succeeded(kerf_pose_create(scene, &pose, &error), &error))
        return;
    if (succeeded(kerf_collider_create(pose, &collider, &error), &error)) {
        REQUIRE(kerf_pose_duration(pose) >= 0 && isfinite(kerf_pose_duration(pose)));
        use_collider(scene, collider);
        kerf_pose_set(pose, 0.37 * kerf_pose_duration(pose), (double[]){1, 2, 60});
        use_places(scene, pose);
        if (succeeded(kerf_collider_update(collider, &error), &error))
            use_collider(scene, collider);
        kerf_collider_free(collider);
    }
    kerf_pose_free(pose);
}

static void use_surfaces(const kerf_scene *scene)
{
    for (uint32_t i = 0; i < kerf_scene_count(scene, KERF_KIND_MAT); i++) {
        float color[4];
        kerf_mat_prim_at(kerf_scene_get(scene, KERF_KIND_MAT, i), 0.3, color);
    }
    for (uint32_t i = 0; i < kerf_scene_count(scene, KERF_KIND_TEX); i++) {
        const kerf_tex *tex = kerf_scene_get(scene, KERF_KIND_TEX, i);
        uint32_t picture = kerf_tex_at(tex, 0.3).picture;
        if (!kerf_tex_decode(scene, tex, picture, NULL))
            continue;
        uint8_t *pixels = malloc((size_t)tex->width * tex->height * 4);
        REQUIRE(pixels && kerf_tex_decode(scene, tex, picture, pixels));
        free(pixels);
    }
}

/* What kerf wrote, it must be able to read. */
static bool was_read_back(kerf_status status, const kerf_error *error)
{
    if (status != KERF_OK && status != KERF_ERROR_NO_MEMORY)
        (void)fprintf(stderr, "%s\n", error->message);
    REQUIRE(status == KERF_OK || status == KERF_ERROR_NO_MEMORY);
    return status == KERF_OK;
}

static void require_same_niff(const kerf_scene *scene, const kerf_bytes *expected)
{
    kerf_error error;
    kerf_bytes file;
    if (succeeded(kerf_niff_write(&frugal_host, scene, &file, &error), &error))
        REQUIRE(file.size == expected->size && memcmp(file.data, expected->data, file.size) == 0);
    kerf_bytes_free(&frugal_host, &file);
}

static void through_gltf(const kerf_scene *scene, const kerf_bytes *niff, size_t choice)
{
    kerf_error error;
    kerf_bytes file;
    kerf_scene *back;
    kerf_gltf_write_options options = {
        .struct_size = sizeof options, .extras = choice % 3, .text = choice % 7 == 0};
    if (!succeeded(kerf_gltf_write(&frugal_host, scene, &options, &file, &error), &error))
        return;
    if (was_read_back(kerf_gltf_read(&strict_host, file.data, file.size, NULL, &back, &error),
                      &error)) {
        REQUIRE(kerf_scene_validate(back, KERF_VALIDATE_LINKS, &error) != KERF_ERROR_BAD_INPUT);
        if (options.extras == KERF_GLTF_EXTRAS_EXACT)
            require_same_niff(back, niff);
        kerf_scene_free(back);
    }
    kerf_bytes_free(&frugal_host, &file);
}

static void fit_for_console(kerf_scene *scene, size_t choice)
{
    kerf_error error;
    kerf_fit_options options = {sizeof options, true, true, choice % 2 ? 16 : 0};
    (void)succeeded(kerf_scene_scale(scene, 20, &error), &error);
    kerf_scene_warn_of_limits(scene);
    kerf_status status = kerf_scene_fit(scene, &options, &error);
    if (status == KERF_OK)
        status = kerf_scene_validate(scene, KERF_VALIDATE_LINKS, &error);
    REQUIRE(status != KERF_ERROR_BAD_INPUT);
}

void use_scene(const kerf_scene *scene, size_t choice)
{
    kerf_error error;
    REQUIRE(kerf_scene_validate(scene, KERF_VALIDATE_WARN, &error) != KERF_ERROR_BAD_INPUT);
    use_pose(scene);
    use_surfaces(scene);
    kerf_bytes niff;
    kerf_scene *back;
    if (!succeeded(kerf_niff_write(&frugal_host, scene, &niff, &error), &error))
        return;
    if (was_read_back(kerf_niff_read(&frugal_host, niff.data, niff.size, &back, &error), &error)) {
        require_same_niff(back, &niff);
        if (choice % 5 == 0)
            fit_for_console(back, choice);
        kerf_scene_free(back);
    }
    through_gltf(scene, &niff, choice);
    kerf_bytes_free(&frugal_host, &niff);
}

size_t sum_of_bytes(const uint8_t *data, size_t size)
{
    size_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += data[i];
    return sum;
}
