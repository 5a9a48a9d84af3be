/* usage: across STORE > OUT.niff
 * One library opens the terrain, a second makes a scene of it, a third writes that, and a fourth
 * frees the bytes. */
#include <kerf/bridge.h>
#include <kerf/niff.h>

#include <stdio.h>

int main(int count, char **words)
{
    kerf_terrain *terrain = NULL;
    kerf_terrain_camera camera = {sizeof camera, .eye = {2e7, 0, 0}};
    kerf_scene *scene = NULL;
    kerf_bytes niff = {0};
    kerf_error error = {0};
    bool done = count == 2 && kerf_terrain_open(NULL, words[1], &terrain, &error) == KERF_OK &&
                kerf_scene_from_terrain(NULL, terrain, &camera, &scene, &error) == KERF_OK &&
                kerf_niff_write(NULL, scene, &niff, &error) == KERF_OK &&
                fwrite(niff.data, 1, niff.size, stdout) == niff.size;
    fputs(error.message, stderr);
    kerf_bytes_free(NULL, &niff);
    kerf_scene_free(scene);
    kerf_terrain_close(terrain);
    return !done;
}
