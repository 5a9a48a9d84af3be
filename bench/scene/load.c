/* Writes a NIFF file of a million triangles, then prints the least seconds that it takes to load
 * it and to read its bytes into fresh memory. */
#include "base/file.h"
#include "base/thread.h"
#include "geom/vector.h"

#include <kerf/niff.h>

#include <stdio.h>
#include <stdlib.h>

enum { COLUMNS = 1000, ROWS = 500, POINTS = (COLUMNS + 1) * (ROWS + 1), TRIS = 2 * COLUMNS * ROWS };
enum { ROUNDS = 9 };

static void need(bool succeeded, const kerf_error *error)
{
    if (succeeded)
        return;
    fprintf(stderr, "error: %s\n", error ? error->message : "out of memory, or a file failed");
    exit(1);
}

static kerf_corner corner_at(uint32_t point)
{
    return (kerf_corner){.vtx = point, .st = point, .normal = point};
}

/* Rolling ground, with a normal and texture coordinates at every vertex. */
static void fill_ground(kerf_values *const groups[], kerf_tri *tris)
{
    for (uint32_t i = 0; i < POINTS; i++) {
        uint32_t column = i % (COLUMNS + 1), row = i / (COLUMNS + 1), below = i + COLUMNS + 1;
        double x = column * 0.1, z = row * 0.1;
        v3_store(groups[KERF_VTX]->items + 3 * i, v3(x, sin(x) + cos(z), z));
        v3_store(groups[KERF_VTX_NORMAL]->items + 3 * i, v3_normalize(v3(-cos(x), 1, sin(z))));
        groups[KERF_ST]->items[2 * i] = (float)x;
        groups[KERF_ST]->items[2 * i + 1] = (float)z;
        if (column == COLUMNS || row == ROWS)
            continue;
        *tris++ = (kerf_tri){.corners = {corner_at(i), corner_at(below), corner_at(i + 1)}};
        *tris++ = (kerf_tri){.corners = {corner_at(i + 1), corner_at(below), corner_at(below + 1)}};
    }
}

/* Takes the example's Obj, Mat and Tex, and swaps its mesh. */
static size_t write_file(const kerf_host *host, const char *path)
{
    kerf_error error;
    kerf_scene *scene;
    need(kerf_scene_example(host, &scene, &error) == KERF_OK, &error);
    kerf_values *groups[KERF_ATTRIBUTE_COUNT];
    for (int a = 0; a < KERF_ATTRIBUTE_COUNT; a++) {
        groups[a] = kerf_scene_get(scene, KERF_KIND_VTX + a, 0);
        if (a != KERF_VTX && a != KERF_VTX_NORMAL && a != KERF_ST)
            continue;
        groups[a]->count = POINTS;
        need((groups[a]->items = kerf_scene_allocate(scene, POINTS, 3 * sizeof(float))), NULL);
    }
    /* Debian's Assimp stops at an assertion when it exports a glTF file that has a lamp. */
    ((kerf_light *)kerf_scene_get(scene, KERF_KIND_LIGHT, 0))->lamps.count = 0;
    kerf_tri_group *mesh = kerf_scene_get(scene, KERF_KIND_TRI, 0);
    mesh->tris.count = TRIS;
    need((mesh->tris.items = kerf_scene_allocate(scene, TRIS, sizeof(kerf_tri))), NULL);
    fill_ground(groups, mesh->tris.items);
    kerf_bytes bytes;
    need(kerf_niff_write(host, scene, &bytes, &error) == KERF_OK, &error);
    need(file_save(host, path, bytes.data, bytes.size, &error) == KERF_OK, &error);
    size_t size = bytes.size;
    kerf_bytes_free(host, &bytes);
    kerf_scene_free(scene);
    return size;
}

static double time_load(const kerf_host *host, const char *path)
{
    double start = clock_seconds();
    kerf_error error;
    input_file file;
    kerf_scene *scene;
    need(input_file_open(host, path, UINT32_MAX, &file, &error) == KERF_OK, &error);
    need(kerf_niff_read(host, file.bytes.data, file.bytes.size, &scene, &error) == KERF_OK, &error);
    input_file_close(&file);
    double seconds = clock_seconds() - start;
    kerf_scene_free(scene);
    return seconds;
}

static double time_copy(const char *path, size_t size)
{
    double start = clock_seconds();
    FILE *file = fopen(path, "rb");
    void *copy = malloc(size);
    need(file && copy && fread(copy, 1, size, file) == size, NULL);
    fclose(file);
    double seconds = clock_seconds() - start;
    free(copy);
    return seconds;
}

int main(int count, char **words)
{
    if (count != 2) {
        fputs("usage: bench-niff-load OUT.niff\n", stderr);
        return 2;
    }
    kerf_host host = host_resolve(NULL);
    size_t size = write_file(&host, words[1]);
    double load = INFINITY, copy = INFINITY;
    for (int i = 0; i < ROUNDS; i++) {
        load = fmin(load, time_load(&host, words[1]));
        copy = fmin(copy, time_copy(words[1], size));
    }
    printf("{\"triangles\": %d, \"bytes\": %zu, \"load\": %g, \"copy\": %g}\n", TRIS, size, load,
           copy);
    return 0;
}
