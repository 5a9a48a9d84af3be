/* Every public entry, in every format and mode, runs out of memory at each allocation in turn and
 * is cancelled at each report of progress. It must say so and leak nothing; if it succeeds all the
 * same, its result and messages must be the usual ones. */
#include "doom/files/deflate.h"
#include "doom/rebuilt.h"

#include <kerf/check.h>
#include <kerf/explain.h>
#include <kerf/map.h>
#include <kerf/query.h>
#include <zlib.h>

#define TEXT_FILE(text) ((kerf_text_file){text, sizeof(text) - 1})
#define PICKS "kerf-picks 1\nmap MAP01\n"

typedef struct call call;
struct call {
    kerf_status (*entry)(const kerf_host *host, call *self);
    byte_span file;
    kerf_nodes_options nodes;
    kerf_check_options check;
    kerf_explain_options explain;
    kerf_status usual_status; /* Of a call that nothing disturbs. */
    uLong digest, usual_digest;
    kerf_error error;
};

static void digest(call *self, const void *bytes, size_t size)
{
    if (size)
        self->digest = crc32_z(self->digest, bytes, size);
}

static void digest_text(call *self, const char *text)
{
    digest(self, text, strlen(text));
}

static kerf_status call_nodes(const kerf_host *host, call *self)
{
    kerf_nodes *built;
    self->nodes.struct_size = sizeof self->nodes;
    kerf_status status = kerf_nodes_build(host, self->file.data, self->file.size, &self->nodes,
                                          &built, &self->error);
    require((status == KERF_OK) == (built != NULL));
    for (size_t offset = 0, size; built && offset < built->size; offset += size) {
        const void *piece = kerf_nodes_read(built, offset, &size);
        digest(self, piece, size);
    }
    kerf_nodes_free(built);
    return status;
}

static kerf_status call_check(const kerf_host *host, call *self)
{
    kerf_check_report *report;
    self->check.struct_size = sizeof self->check;
    kerf_status status =
        kerf_check(host, self->file.data, self->file.size, &self->check, &report, &self->error);
    require((status == KERF_OK) == (report != NULL));
    for (size_t i = 0; report && i < report->map_count; i++) {
        const kerf_checked_map *map = report->maps[i];
        for (size_t k = 0; k < map->fault_count; k++)
            digest_text(self, map->faults[k].message);
        for (size_t k = 0; k < map->warning_count; k++)
            digest_text(self, map->warnings[k].message);
        for (size_t k = 0; map->survey && k < map->survey->spot_count; k++)
            digest(self, map->survey->spots[k].most, sizeof map->survey->spots[k].most);
    }
    kerf_check_free(report);
    return status;
}

static kerf_status call_explain(const kerf_host *host, call *self)
{
    kerf_bytes picture;
    self->explain.struct_size = sizeof self->explain;
    kerf_status status = kerf_explain(host, self->file.data, self->file.size, &self->explain,
                                      &picture, &self->error);
    require((status == KERF_OK) == (picture.data != NULL));
    digest(self, picture.data, picture.size);
    kerf_bytes_free(host, &picture);
    return status;
}

static kerf_status call_map_load(const kerf_host *host, call *self)
{
    kerf_map *map;
    kerf_status status =
        kerf_map_load(host, self->file.data, self->file.size, NULL, &map, &self->error);
    require((status == KERF_OK) == (map != NULL));
    kerf_polygon *polygons = NULL;
    if (map && map->tree)
        status = kerf_bsp_polygons(host, map->tree, &polygons, &self->error);
    for (uint32_t i = 0; polygons && i < map->tree->subsector_count; i++)
        digest(self, polygons[i].corners, polygons[i].corner_count * sizeof(kerf_point));
    kerf_polygons_free(host, polygons);
    kerf_map_free(map);
    return status;
}

/* Gives KERF_OK for the usual outcome, even where that is a refusal. */
static kerf_status make_call(const kerf_host *host, call *self)
{
    self->digest = 0;
    self->error = (kerf_error){0};
    kerf_status status = self->entry(host, self);
    if (status != KERF_OK) {
        assert_int_equal(self->error.status, status);
        digest_text(self, self->error.message);
    }
    if (status == KERF_ERROR_NO_MEMORY || status == KERF_ERROR_CANCELLED) {
        assert_contains(self->error.message,
                        status == KERF_ERROR_CANCELLED ? "cancelled" : "out of memory");
        return status;
    }
    if (status != self->usual_status)
        fail_at(__FILE__, __LINE__, "status %d: %s", (int)status, self->error.message);
    digest_text(self, ((const test_host *)host->user)->messages);
    return KERF_OK;
}

static kerf_status attempt(const kerf_host *host, void *input)
{
    call *self = input;
    TRY(make_call(host, self));
    if (self->digest != self->usual_digest)
        fail_at(__FILE__, __LINE__, "another result after allocation %ld failed",
                ((const test_host *)host->user)->failing_allocation);
    return KERF_OK;
}

typedef struct cancelling_host {
    test_host base; /* First, so that the two share an address. */
    atomic_long reports;
    long cancelling_report;
} cancelling_host;

/* Only once, as one false must be enough. */
static bool cancel_once(void *user, double fraction)
{
    cancelling_host *self = user;
    return ++self->reports != self->cancelling_report && fraction >= 0 && fraction <= 1;
}

/* Gives the number of reports in a whole call. */
static long cancel_at_each_report(call *self, uint32_t thread_count)
{
    for (long report = 1;; report++) {
        cancelling_host host = {.cancelling_report = report};
        test_host_open(&host.base);
        host.base.host.progress = cancel_once;
        host.base.host.thread_count = thread_count;
        kerf_status status = attempt(&host.base.host, self);
        assert_int_equal(host.base.live_blocks, 0);
        assert_int_equal(status, host.reports < report ? KERF_OK : KERF_ERROR_CANCELLED);
        if (status == KERF_OK)
            return host.reports;
    }
}

static void disturb(call each)
{
    test_host host;
    test_host_open(&host);
    assert_ok(make_call(&host.host, &each), &each.error);
    each.usual_digest = each.digest;
    fail_each_allocation(attempt, &each);
    bool reports_progress = each.entry != call_map_load && each.usual_status == KERF_OK;
    for (uint32_t threads = 1; threads <= 2; threads++)
        require(cancel_at_each_report(&each, threads) > 0 || !reports_progress);
}

static void put_zip_fields(buffer *out, byte_span content, size_t packed_size, const char *name)
{
    enum { VERSION_NEEDED = 20 };
    buffer_u32le(out, VERSION_NEEDED);
    buffer_u16le(out, Z_DEFLATED);
    buffer_u32le(out, 0);
    buffer_u32le(out, (uint32_t)crc32_z(0, content.data, content.size));
    buffer_u32le(out, (uint32_t)packed_size);
    buffer_u32le(out, (uint32_t)content.size);
    buffer_u32le(out, (uint32_t)strlen(name));
}

/* Holds the WAD twice, under two names. */
static kerf_bytes archive_of(byte_span content)
{
    static const char *const names[] = {"maps/one.wad", "maps/two.wad"};
    kerf_host host = host_resolve(NULL);
    buffer packed = {.host = &host}, out = packed, directory = packed;
    deflate_into(&packed, content, DEFLATE_BARE);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        buffer_put(&directory, "PK\1\2\0\0", 6);
        put_zip_fields(&directory, content, packed.size, names[i]);
        buffer_fill(&directory, 0, 10);
        buffer_u32le(&directory, (uint32_t)out.size);
        buffer_text(&directory, names[i]);
        buffer_text(&out, "PK\3\4");
        put_zip_fields(&out, content, packed.size, names[i]);
        buffer_text(&out, names[i]);
        buffer_put(&out, packed.data, packed.size);
    }
    size_t directory_at = out.size;
    buffer_put(&out, directory.data, directory.size);
    buffer_put(&out, "PK\5\6\0\0\0\0\2\0\2\0", 12);
    buffer_u32le(&out, (uint32_t)directory.size);
    buffer_u32le(&out, (uint32_t)directory_at);
    buffer_u16le(&out, 0);
    buffer_free(&packed);
    buffer_free(&directory);
    return (kerf_bytes){out.data, out.size};
}

enum { DOOM = SKETCH_DOOM, HEXEN = SKETCH_HEXEN, UDMF = SKETCH_UDMF, ROOM, ARCHIVE, INPUT_COUNT };

static byte_span input(void **state, int kind)
{
    const kerf_bytes *files = *state;
    return (byte_span){files[kind].data, files[kind].size};
}

/* Small, but with all that draws a warning or a path of its own. */
static int draw_inputs(void **state)
{
    static kerf_bytes files[INPUT_COUNT];
    sketch map = {0}, room = {0};
    sketch_random(&map, 9, 4, 64, 2);
    sketch_add_thing(&map, (kerf_point){10, 20}, 1, 0);
    sketch_add_thing(&map, (kerf_point){10, 20}, 9301, 1);
    sketch_add_thing(&map, (kerf_point){11, 20}, 9301, 2);
    sketch_wall(&map, (kerf_point){-100, -90}, (kerf_point){100, 95}, 0, 1)->special = 1;
    sketch_wall(&map, (kerf_point){5, 5}, (kerf_point){5.01, 5}, 0, SOLID);
    map.lines.items[1].special = 1080;
    map.lines.items[2].tag = 998;
    map.lines.items[3].tag = 999;
    map.lines.items[4] = map.lines.items[5];
    for (int format = DOOM; format <= UDMF; format++)
        files[format] = sketch_wad(&map, (sketch_format)format);
    sketch_i_room(&room);
    files[ROOM] = sketch_wad(&room, SKETCH_DOOM);
    sketch_free(&map);
    sketch_free(&room);
    *state = files;
    files[ARCHIVE] = archive_of(input(state, ROOM));
    return 0;
}

static int free_inputs(void **state)
{
    for (int kind = 0; kind < INPUT_COUNT; kind++)
        kerf_bytes_free(NULL, (kerf_bytes *)*state + kind);
    return 0;
}

static const struct {
    int input;
    kerf_nodes_options options;
} FORMATS[] = {
    {DOOM, {.format = KERF_NODES_VANILLA, .reject = KERF_REJECT_REAL}},
    {HEXEN, {.format = KERF_NODES_DEEP, .effort = KERF_EFFORT_FAST, .reject = KERF_REJECT_REAL}},
    {DOOM, {.format = KERF_NODES_XNOD, .gl_format = KERF_GL_XGL, .reject = KERF_REJECT_EMPTY}},
    {HEXEN, {.format = KERF_NODES_ZNOD, .gl_format = KERF_GL_ZGL}},
    {DOOM, {.gl_format = KERF_GL_V2, .vanilla_tricks = true}},
    {HEXEN, {.gl_format = KERF_GL_V5}},
    {UDMF, {.reject = KERF_REJECT_REAL}},
    {UDMF, {.gl_format = KERF_GL_ZGL}},
};

static void each_format_is_built_checked_loaded_and_explained(void **state)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        disturb((call){call_nodes, input(state, FORMATS[i].input), FORMATS[i].options});
        rebuilt built = {.options = FORMATS[i].options};
        assert_ok(rebuild_file(&built, input(state, FORMATS[i].input)), &built.error);
        disturb((call){call_check, built.file});
        disturb((call){call_map_load, built.file});
        disturb((call){call_explain, built.file});
        rebuilt_free(&built);
    }
}

/* Lists that start with room for a few items have to grow here. */
static void a_larger_map(void **state)
{
    (void)state;
    sketch map = {0};
    sketch_random(&map, 3, 9, 64, 2);
    sketch_turn(&map, 13.7, (kerf_point){0, 0});
    kerf_bytes file = sketch_wad(&map, SKETCH_UDMF);
    disturb((call){call_nodes, {file.data, file.size}, {.reject = KERF_REJECT_REAL}});
    kerf_bytes_free(NULL, &file);
    sketch_free(&map);
}

static void searches(void **state)
{
    kerf_nodes_options best = {.effort = KERF_EFFORT_BEST, .budget = 25};
    disturb((call){call_nodes, input(state, UDMF), best});
    rebuilt built = {.options = {.gl_format = KERF_GL_V2, .rmb = TEXT_FILE("BLIND 0 1")}};
    assert_ok(rebuild_file(&built, input(state, DOOM)), &built.error);
    best.favour = KERF_FAVOUR_DEPTH;
    disturb((call){call_nodes, built.file, best}); /* Reviews its REJECT; removes its GL lumps. */
    rebuilt_free(&built);

    sketch room = {0};
    sketch_box(&room, 0, 0, 64, 64, 0, SOLID);
    sketch_box(&room, 4, 4, 12, 12, 1, 0);
    kerf_bytes file = sketch_wad(&room, SKETCH_DOOM);
    best = (kerf_nodes_options){.effort = KERF_EFFORT_BEST,
                                .favour = KERF_FAVOUR_VISPLANES,
                                .budget = 1,
                                .only = KERF_PART_NODES,
                                .picks = TEXT_FILE(PICKS "root 4")};
    disturb((call){call_nodes, {file.data, file.size}, best});
    kerf_bytes_free(NULL, &file);
    sketch_free(&room);
}

static void picks_and_rmb_options(void **state)
{
    call each = {
        call_nodes, input(state, ROOM), {.picks = TEXT_FILE(PICKS "root 7 240 288 240 96\nR 9")}};
    disturb(each);
    each.nodes.picks = TEXT_FILE(PICKS "root 3\nL 9");
    each.usual_status = KERF_ERROR_BAD_INPUT;
    disturb(each);
    kerf_text_file rmb =
        TEXT_FILE("GROUP 1 2\nDISTANCE 9\nLINE 0\nINCLUDE 0 1\nEXCLUDE 1 0\nDOOR 3");
    disturb((call){call_nodes, input(state, DOOM), {.only = KERF_PART_REJECT, .rmb = rmb}});
}

static void archives(void **state)
{
    kerf_status (*const entries[])(const kerf_host *, call *) = {call_nodes, call_check,
                                                                 call_map_load, call_explain};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        disturb((call){entries[i], input(state, ARCHIVE)});
}

static void surveys_of_the_limits(void **state)
{
    for (int kind = DOOM; kind <= UDMF; kind++) {
        rebuilt built = {0};
        assert_ok(rebuild_file(&built, input(state, kind)), &built.error);
        disturb((call){call_check, built.file, .check = {.limits = true, .spacing = 96}});
        rebuilt_free(&built);
    }
}

static void damaged_nodes(void **state)
{
    static const map_lump lumps[] = {LUMP_VERTEXES, LUMP_SSECTORS, LUMP_REJECT, LUMP_BLOCKMAP};
    for (size_t i = 0; i < COUNT_OF(lumps); i++) {
        rebuilt built = {0};
        assert_ok(rebuild_file(&built, input(state, DOOM)), &built.error);
        byte_span bytes = map_bytes(built.map.map, lumps[i]);
        require(bytes.data);
        memset((uint8_t *)bytes.data + bytes.size / 2, 0xFF, bytes.size / 2);
        disturb((call){call_check, built.file});
        if (lumps[i] == LUMP_SSECTORS)
            disturb((call){call_explain, built.file, .usual_status = KERF_ERROR_BAD_INPUT});
        rebuilt_free(&built);
    }
}

static void each_picture(void **state)
{
    kerf_explain_options options = {
        .picks = TEXT_FILE(PICKS "root 3"), .node = "R", .spacing = 512};
    for (int format = KERF_EXPLAIN_TEXT; format <= KERF_EXPLAIN_HTML; format++) {
        options.format = (kerf_explain_format)format;
        disturb((call){call_explain, input(state, ROOM), .explain = options});
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_is_built_checked_loaded_and_explained),
        cmocka_unit_test(a_larger_map),
        cmocka_unit_test(searches),
        cmocka_unit_test(picks_and_rmb_options),
        cmocka_unit_test(archives),
        cmocka_unit_test(surveys_of_the_limits),
        cmocka_unit_test(damaged_nodes),
        cmocka_unit_test(each_picture),
    };
    return cmocka_run_group_tests(tests, draw_inputs, free_inputs);
}
