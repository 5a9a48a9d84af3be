/* A built map's lumps, then the choices: nodes of every format, through all that uses stored nodes.
 *
 * Each lump follows LUMP_MARK and its name of eight bytes, so that one can grow without a directory
 * to mend. One that starts with 'z', as in "zNOD", is compressed here and starts with 'Z'. */
#include "doom/files/deflate.h"
#include "fuzz/maps.h"
#include "fuzz/trees.h"

#include <kerf/explain.h>
#include <kerf/map.h>

#include <math.h>

static const char LUMP_MARK[] = "LUMP";
enum { MARK_SIZE = sizeof LUMP_MARK - 1, NAME_SIZE = 8, SIGNATURE_SIZE = 4, WIDEST_SPACING = 1024 };

static void add_lump(wad_draft *draft, const char *name, byte_span content)
{
    if (content.size < SIGNATURE_SIZE || content.data[0] != 'z') {
        wad_draft_lump(draft, name, content.data, content.size);
        return;
    }
    buffer packed = {.host = &WATCHFUL_HOST};
    buffer_u8(&packed, 'Z');
    buffer_put(&packed, content.data + 1, SIGNATURE_SIZE - 1);
    deflate_into(&packed, (byte_span){content.data + SIGNATURE_SIZE, content.size - SIGNATURE_SIZE},
                 DEFLATE_ZLIB);
    wad_draft_lump(draft, name, packed.data, packed.size);
    buffer_free(&packed);
}

static const uint8_t *next_mark(const uint8_t *at, const uint8_t *end)
{
    const uint8_t *mark = memmem(at, (size_t)(end - at), LUMP_MARK, MARK_SIZE);
    return mark ? mark : end;
}

static kerf_bytes wad_of(byte_span input)
{
    wad_draft draft;
    wad_draft_open(&draft);
    const uint8_t *end = input.data + input.size;
    for (const uint8_t *at = next_mark(input.data, end); end - at >= MARK_SIZE + NAME_SIZE;) {
        char name[NAME_SIZE + 1] = "";
        memcpy(name, at + MARK_SIZE, NAME_SIZE);
        const uint8_t *content = at + MARK_SIZE + NAME_SIZE;
        at = next_mark(content, end);
        add_lump(&draft, name, (byte_span){content, (size_t)(at - content)});
    }
    return wad_draft_finish(&draft);
}

/* So that a survey of the engine's limits has a few spots. Zero if the map is too wide for that. */
static uint32_t coarse_spacing(const kerf_plan *plan)
{
    double reach = 256;
    for (uint32_t i = 0; i < plan->vertex_count; i++)
        reach = fmax(reach, fmax(fabs(plan->vertices[i].x), fabs(plan->vertices[i].y)));
    return reach <= 2 * WIDEST_SPACING ? (uint32_t)reach / 2 : 0;
}

static void explain(byte_span file, uint32_t choices, uint32_t spacing)
{
    static const char *const NODES[] = {NULL, "0", "s1", "LR"};
    kerf_explain_options options = {
        .struct_size = sizeof options, .spacing = spacing, .no_limits = !spacing};
    uint32_t format = choose(&choices, 8);
    options.format = format == 7 ? KERF_EXPLAIN_HTML : (kerf_explain_format)(format % 2);
    options.node = NODES[choose(&choices, COUNT_OF(NODES))];
    options.depth = choose(&choices, 4);
    kerf_bytes picture;
    kerf_error error;
    kerf_status status =
        kerf_explain(&WATCHFUL_HOST, file.data, file.size, &options, &picture, &error);
    /* The tree may lack the node that was asked for. */
    if (!(options.node && status == KERF_ERROR_ARGUMENT) && succeeded(status, &error))
        REQUIRE(picture.size > 0);
    kerf_bytes_free(NULL, &picture);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    byte_span input = {data, size};
    uint32_t choices = take_choices(&input);
    kerf_bytes file = wad_of(input);
    kerf_check_options options = {.struct_size = sizeof options};
    bool survey = choose(&choices, 4) == 3;
    kerf_map *map;
    kerf_error error;
    if (succeeded(kerf_map_load(&WATCHFUL_HOST, file.data, file.size, NULL, &map, &error),
                  &error) &&
        map->tree) {
        require_sound_links(map->tree, &map->plan);
        ask_queries(map->tree, &map->plan);
        options.maps = &map->name;
        options.map_count = 1;
        options.spacing = coarse_spacing(&map->plan);
        options.limits = survey && options.spacing;
        explain(span_of(file), choices, options.spacing);
    }
    kerf_check_free(check_file(span_of(file), &options));
    kerf_map_free(map);
    kerf_bytes_free(NULL, &file);
    return 0;
}
