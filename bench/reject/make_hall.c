/* Writes the hardest kind of map for a REJECT: 10,000 sunken squares in one open hall. */
#include "support/sketch.h"

#include "base/file.h"
#include "base/random.h"

#include <stdio.h>

enum { ACROSS = 100, PITCH = 128, SQUARES_A_PILLAR = 20 };

int main(int count, char **words)
{
    if (count != 3) {
        fputs("usage: make-hall OUT bare|pillars\n", stderr);
        return 2;
    }
    sketch map = {.packed = true};
    sketch_box(&map, -PITCH, -PITCH, ACROSS * PITCH, ACROSS * PITCH, 0, SOLID);
    uint64_t random = 1;
    for (int i = 0; i < ACROSS * ACROSS; i++) {
        int x = i % ACROSS * PITCH + (int)random_below(&random, 20);
        int y = i / ACROSS * PITCH + (int)random_below(&random, 20);
        sketch_box(&map, x, y, x + 48, y + 48, i + 1, 0);
        if (words[2][0] == 'p' && i % SQUARES_A_PILLAR == 0)
            sketch_box(&map, x + 70, y + 70, x + 90, y + 90, SOLID, 0);
    }
    kerf_bytes file = sketch_wad(&map, SKETCH_DOOM);
    kerf_host host = host_resolve(NULL);
    kerf_error error;
    kerf_status status = file_save(&host, words[1], file.data, file.size, &error);
    if (status != KERF_OK)
        fprintf(stderr, "make-hall: error: %s\n", error.message);
    kerf_bytes_free(NULL, &file);
    sketch_free(&map);
    return status != KERF_OK;
}
