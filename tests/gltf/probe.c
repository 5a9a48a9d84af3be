/* What the JavaScript tests cannot ask of the command:
 *
 *     scene-probe make SEED OUT        writes a random scene
 *     scene-probe pose FILE SECONDS... prints the corners of the triangles shown at each time, as
 *                                      little-endian floats, with front faces counter-clockwise
 */
#include "base/file.h"
#include "gltf/counterpart.h"
#include "random_scene.h"
#include "support/testing.h"

#include <kerf/import.h>
#include <stdio.h>

static void put_shown(buffer *out, const kerf_scene *scene, const kerf_pose *pose)
{
    for (uint32_t i = 0; i < kerf_pose_count(pose); i++) {
        const kerf_place *place = kerf_pose_place(pose, i);
        const kerf_scene_node *node = place->branch.node;
        const kerf_shape *shape = place->shown && node->kind == KERF_KIND_OBJ
                                      ? shape_of_obj(scene, (const kerf_obj *)node)
                                      : NULL;
        for (uint32_t k = 0; shape && k < kerf_shape_tri_count(scene, shape); k++) {
            kerf_posed_tri tri;
            kerf_pose_tris(pose, i, shape, k, 1, &tri);
            for (int n = 0; n < 9; n++)
                buffer_f32le(out,
                             tri.positions[shape->flags & KERF_SHAPE_CULL_FRONT ? (3 - n / 3) % 3
                                                                                : n / 3][n % 3]);
        }
    }
}

static void print_poses(const char *path, char **times)
{
    kerf_host host = host_resolve(NULL);
    kerf_error error;
    input_file file;
    kerf_scene *scene;
    kerf_pose *pose;
    assert_ok(input_file_open(&host, path, UINT32_MAX, &file, &error), &error);
    assert_ok(kerf_scene_import(NULL, file.bytes.data, file.bytes.size, NULL, &scene, &error),
              &error);
    assert_ok(kerf_pose_create(scene, &pose, &error), &error);
    buffer out = {.host = &host};
    for (; *times; times++) {
        kerf_pose_set(pose, strtod(*times, NULL), NULL);
        put_shown(&out, scene, pose);
    }
    require(!out.failed && (out.size == 0 || fwrite(out.data, 1, out.size, stdout) == out.size));
    buffer_free(&out);
    kerf_pose_free(pose);
    kerf_scene_free(scene);
    input_file_close(&file);
}

int main(int count, char **words)
{
    require(count >= 4);
    if (strcmp(words[1], "pose") == 0) {
        print_poses(words[2], words + 3);
        return 0;
    }
    kerf_error error;
    kerf_scene *scene = random_scene(strtoull(words[2], NULL, 10));
    assert_ok(kerf_scene_export(NULL, scene, words[3], NULL, &error), &error);
    kerf_scene_free(scene);
    return 0;
}
