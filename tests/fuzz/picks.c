/* The text of a picks file, for a WAD of three small maps. */
#include "fuzz/maps.h"

static byte_span sample_wad(void)
{
    static kerf_bytes file;
    if (file.data)
        return span_of(file);
    sketch room = {0}, cave = {0};
    sketch_i_room(&room);
    sketch_random(&cave, 1, 3, 64, 2);
    wad_draft draft;
    wad_draft_open(&draft);
    wad_draft_map(&draft, "MAP01", &room, SKETCH_DOOM);
    wad_draft_map(&draft, "MAP02", &cave, SKETCH_HEXEN);
    sketch_turn(&room, 30, (kerf_point){0, 0});
    wad_draft_map(&draft, "MY MAP", &room, SKETCH_UDMF);
    sketch_free(&room);
    sketch_free(&cave);
    file = wad_draft_finish(&draft);
    return span_of(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    kerf_nodes_options options = {.struct_size = sizeof options,
                                  .effort = KERF_EFFORT_FAST,
                                  .picks = {data, size, "fuzz.picks"}};
    kerf_bytes built = build_nodes(sample_wad(), &options);
    if (!built.data)
        return 0;
    /* The maps are sound, so no picks that are accepted may spoil them. */
    kerf_check_report *report = check_file(span_of(built), NULL);
    REQUIRE(report && report->fault_count == 0);
    kerf_check_free(report);
    kerf_bytes_free(NULL, &built);
    return 0;
}
