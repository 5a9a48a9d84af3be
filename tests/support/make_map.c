/* Writes a generated map for the tests of the commands, and for the benchmarks. */
#include "support/sketch.h"

#include "base/file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char USAGE[] =
    "usage: make-map OUT doom|hexen|udmf [LINES [SEED [SLANT_ODDS [DEGREES]]]]\n"
    "Without LINES it is Fell's I-shaped room; with it, a random map of about that many.\n";

int main(int count, char **words)
{
    if (count < 3) {
        fputs(USAGE, stderr);
        return 2;
    }
    double numbers[] = {0, 1, 4, 0};
    for (int i = 3; i < count && i < 3 + (int)COUNT_OF(numbers); i++)
        numbers[i - 3] = strtod(words[i], NULL);
    sketch map = {0};
    if (numbers[0] == 0)
        sketch_i_room(&map);
    else
        sketch_random(&map, (uint64_t)numbers[1], (int)ceil(sqrt(numbers[0] / 1.81)), 64,
                      (int)numbers[2]);
    if (numbers[3] != 0)
        sketch_turn(&map, numbers[3], (kerf_point){0, 0});
    char format = words[2][0];
    map.packed = format != 'u' && map.lines.count > INT16_MAX;
    kerf_bytes file = sketch_wad(&map, format == 'u'   ? SKETCH_UDMF
                                       : format == 'h' ? SKETCH_HEXEN
                                                       : SKETCH_DOOM);
    kerf_host host = host_resolve(NULL);
    kerf_error error;
    kerf_status status = file_save(&host, words[1], file.data, file.size, &error);
    if (status != KERF_OK)
        fprintf(stderr, "make-map: error: %s\n", error.message);
    kerf_bytes_free(NULL, &file);
    sketch_free(&map);
    return status != KERF_OK;
}
