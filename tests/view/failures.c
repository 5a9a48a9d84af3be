/* Both viewers run out of memory at each allocation of a picture. */
#include "terrain/trials.h"

#include <kerf/view.h>

static const kerf_view_options OPTIONS = {sizeof OPTIONS, .width = 32, .height = 24, .colls = true};

static kerf_status keep_picture(const kerf_host *host, trial *self, kerf_status status,
                                kerf_bytes *png)
{
    require((status == KERF_OK) == (png->data != NULL));
    trial_digest(self, png->data, png->size);
    kerf_bytes_free(host, png);
    return status;
}

/* A viewer's chunks and poses come from the host of the store or the scene. */
static kerf_status view_terrain(const kerf_host *host, trial *self)
{
    kerf_terrain *terrain;
    kerf_bytes png;
    TRY(kerf_terrain_open(host, self->input, &terrain, &self->error));
    kerf_status status = kerf_view_terrain(host, terrain, &OPTIONS, &png, &self->error);
    kerf_terrain_close(terrain);
    return keep_picture(host, self, status, &png);
}

static kerf_status view_scene(const kerf_host *host, trial *self)
{
    kerf_scene *scene;
    kerf_bytes png;
    TRY(kerf_scene_example(host, &scene, &self->error));
    kerf_status status = kerf_view_scene(host, scene, &OPTIONS, &png, &self->error);
    kerf_scene_free(scene);
    return keep_picture(host, self, status, &png);
}

static void a_terrain(void **state)
{
    (void)state;
    kerf_terrain_close(built(NULL, (kerf_terrain_options){.sphere = true, .tier_count = 2}));
    trial_fail_each_allocation((trial){view_terrain, scratch_path("built.kerf")});
}

static void a_scene(void **state)
{
    (void)state;
    trial_fail_each_allocation((trial){view_scene});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_terrain),
        cmocka_unit_test(a_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
