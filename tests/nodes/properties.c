/* What holds for every map, tried on seeded random ones against brute force. */
#include "workbench.h"

#include "bsp/point.h"

static const kerf_nodes_options FORMATS[] = {
    {.format = KERF_NODES_VANILLA},
    {.format = KERF_NODES_DEEP},
    {.format = KERF_NODES_XNOD},
    {.format = KERF_NODES_ZNOD, .gl_format = KERF_GL_ZGL},
    {GL_ONLY},
    {.gl_format = KERF_GL_V2},
    {.gl_format = KERF_GL_V5},
};

static void assert_rebuild_is_same(workbench *self)
{
    rebuilt again = {.options = self->built.options, .thread_count = 3};
    assert_ok(rebuild_file(&again, self->built.file), &again.error);
    assert_int_equal(again.file.size, self->built.file.size);
    assert_memory_equal(again.file.data, self->built.file.data, again.file.size);
    rebuilt_free(&again);
}

static void every_format_is_sound_and_builds_to_itself(void **state)
{
    workbench *self = *state;
    for (uint64_t seed = 0; seed < 6 * COUNT_OF(FORMATS); seed++) {
        sketch_free(&self->map);
        sketch_random(&self->map, seed, 6 + (int)(seed % 11), seed % 2 ? 20 : 300, (int)(seed % 4));
        self->built.options = FORMATS[seed % COUNT_OF(FORMATS)];
        self->built.options.effort = (kerf_effort)(seed % 3);
        self->built.options.budget = 25;
        build(self, seed % 5 ? SKETCH_DOOM : SKETCH_HEXEN);
        assert_string_equal(self->built.host.messages, "");
        assert_no_faults(&self->built);
        assert_located_rightly(&self->built, &self->map, 0.05);
        if (self->built.options.gl_format)
            assert_closed(&self->built, &self->map);
        assert_rebuild_is_same(self);
    }
}

/* Turning leaves every straight wall a row of lines that are nearly, but not quite, collinear. */
static void turned_maps_close_with_every_partner(void **state)
{
    workbench *self = *state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        uint64_t random = seed;
        sketch_free(&self->map);
        sketch_random(&self->map, seed, 24, 8 << seed % 4, seed % 3 ? 0 : 6);
        sketch_turn(&self->map, random_between(&random, 0, seed % 5 ? 360 : 1),
                    AT(random_between(&random, -30000, 30000), 0));
        self->built.options.effort = seed % 2 ? KERF_EFFORT_FAST : KERF_EFFORT_NORMAL;
        build(self, SKETCH_UDMF);
        assert_closed(&self->built, &self->map);
        assert_located_rightly(&self->built, &self->map, 0.05);
    }
}

static void angles_and_offsets_come_from_the_linedef(void **state)
{
    workbench *self = *state;
    sketch_random(&self->map, 3, 30, 64, 1);
    build(self, SKETCH_DOOM);
    const uint8_t *record = built_lump_bytes(&self->built, LUMP_SEGS).data;
    require(record);
    int offset_count = 0;
    for (uint32_t i = 0; i < self->tree->seg_count; i++, record += 12) {
        kerf_seg seg = self->tree->segs[i];
        const level_line *line = &self->built.map.lines.items[seg.line];
        kerf_point start = line_end(&self->built.map, line, seg.side);
        kerf_point along = point_minus(line_end(&self->built.map, line, !seg.side), start);
        assert_int_equal(load_u16le(record + 4),
                         (uint16_t)lround(atan2(along.y, along.x) * 0x8000 / M_PI));
        double distance = point_length(point_minus(self->tree->vertices[seg.vertex[0]], start));
        assert_near(load_u16le(record + 10), distance, 0.5);
        offset_count += distance > 0;
    }
    require(offset_count > 20);
}

static void lines_thrown_anywhere_still_give_one_tree(void **state)
{
    workbench *self = *state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        uint64_t random = seed;
        double size = exp2(random_between(&random, seed % 2 ? -4 : 2, 15));
        sketch_free(&self->map);
        sketch_wall(&self->map, AT(0, 0), AT(1, 1), 0, SOLID);
        for (uint32_t left = random_below(&random, 40); left > 0; left--) {
            kerf_point ends[2];
            for (int i = 0; i < 2; i++)
                ends[i] =
                    point_snapped(AT(random_between(&random, -size, size),
                                     random_between(&random, -size, size) / (1 + seed % 3 * 500.0)),
                                  seed % 2 ? 1000 : 1);
            sketch_wall(&self->map, ends[0], ends[1], (int)random_below(&random, 4) - 1,
                        (int)random_below(&random, 4) - 1);
        }
        self->built.options =
            seed % 2 ? (kerf_nodes_options){0} : FORMATS[seed % COUNT_OF(FORMATS)];
        self->built.options.effort = (kerf_effort)(seed / 2 % 3);
        self->built.options.budget = 10;
        build(self, seed % 2 ? SKETCH_UDMF : SKETCH_DOOM);
        for (uint32_t i = 0; i < self->tree->subsector_count; i++) {
            require(self->tree->subsectors[i].seg_count >= (self->tree->closed ? 3 : 1));
            require(self->tree->segs[self->tree->subsectors[i].first_seg].line != KERF_NONE);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_format_is_sound_and_builds_to_itself),
        TEST(turned_maps_close_with_every_partner),
        TEST(angles_and_offsets_come_from_the_linedef),
        TEST(lines_thrown_anywhere_still_give_one_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
