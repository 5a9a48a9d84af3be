/* A WAD or a pk3 as a scene: its map's surfaces, texture tables, patches and flats. */
#include "fuzz/scene_use.h"

#include <kerf/bridge.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t choice = sum_of_bytes(data, size);
    kerf_wad_scene_options options = {.struct_size = sizeof options};
    if (choice % 2 && size > 0 && data[0] == 'I') {
        options.iwad = data;
        options.iwad_size = size;
    }
    kerf_error error;
    kerf_scene *scene;
    if (!succeeded(kerf_scene_from_wad(&frugal_host, data, size, &options, &scene, &error), &error))
        return 0;
    REQUIRE(kerf_scene_validate(scene, KERF_VALIDATE_LINKS, &error) != KERF_ERROR_BAD_INPUT);
    /* Using a scene takes far longer than making it, and other targets do so every time. */
    if (choice % 17 == 0)
        use_scene(scene, choice);
    kerf_scene_free(scene);
    return 0;
}
