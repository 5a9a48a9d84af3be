/* The text of an RMB option file, for a WAD of two small maps. */
#include "doom/files/wad.h"
#include "fuzz/maps.h"

/* Past 32, so that a row of the table takes two words. */
enum { SECTORS = 34, WIDTH = 64 };

/* Rooms in a row, of which every fifth is walled off from the one before. */
static void draw_corridor(sketch *map, int sectors)
{
    for (int i = 0; i < sectors; i++) {
        double west = i * WIDTH, east = west + WIDTH - (i % 5 == 4);
        kerf_point corners[] = {{west, 0}, {west, WIDTH}, {east, WIDTH}, {east, 0}};
        sketch_wall(map, corners[0], corners[1], i, i % 5 ? i - 1 : SOLID);
        sketch_wall(map, corners[1], corners[2], i, SOLID);
        sketch_wall(map, corners[3], corners[0], i, SOLID);
        if (i % 5 == 4 || i == sectors - 1)
            sketch_wall(map, corners[2], corners[3], i, SOLID);
    }
}

static byte_span sample_wad(void)
{
    static kerf_bytes file;
    if (file.data)
        return span_of(file);
    sketch large = {0}, small = {0};
    draw_corridor(&large, SECTORS);
    draw_corridor(&small, 4);
    wad_draft draft;
    wad_draft_open(&draft);
    wad_draft_map(&draft, "MAP01", &large, SKETCH_DOOM);
    wad_draft_map(&draft, "ANNEX", &small, SKETCH_DOOM);
    sketch_free(&large);
    sketch_free(&small);
    file = wad_draft_finish(&draft);
    return span_of(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kerf_nodes_options options = {
        .struct_size = sizeof options, .only = KERF_PART_REJECT, .rmb = {data, size, "fuzz.rej"}};
    kerf_bytes built = build_nodes(sample_wad(), &options);
    if (!built.data)
        return 0;
    wad result;
    REQUIRE(wad_open(&WATCHFUL_HOST, span_of(built), &result, NULL) == KERF_OK);
    byte_span table = map_bytes(&result.maps.items[0], LUMP_REJECT);
    REQUIRE(table.size == (SECTORS * SECTORS + 7) / 8);
    REQUIRE(table.data[table.size - 1] >> SECTORS * SECTORS % 8 == 0);
    wad_close(&result);
    kerf_bytes_free(NULL, &built);
    return 0;
}
