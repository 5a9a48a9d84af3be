/* UDMF as tools and people write it. */
#include "workbench.h"

#include <stdio.h>

/* A triangle, but for its last vertex. */
#define REST_OF_ROOM                                                                               \
    "vertex { x = 0; y = 0; } vertex { x = 0; y = 256; }\n"                                        \
    "linedef { v1 = 1; v2 = 2; sidefront = 0; } linedef { v1 = 2; v2 = 0; sidefront = 0; }\n"      \
    "linedef { v1 = 0; v2 = 1; sidefront = 0; } sidedef { sector = 0; } sector { }\n"

static kerf_status build_text(workbench *self, const char *start)
{
    char text[4096];
    int size = snprintf(text, sizeof text, "%s\n" REST_OF_ROOM, start);
    wad_draft draft;
    wad_draft_open(&draft);
    wad_draft_lump(&draft, "MAP01", "marker", 6);
    wad_draft_lump(&draft, "TEXTMAP", text, (size_t)size);
    wad_draft_lump(&draft, "DIALOGUE", "talk", 4);
    wad_draft_lump(&draft, "BLOCKMAP", "stale", 5);
    wad_draft_lump(&draft, "ENDMAP", "", 0);
    kerf_status status = build_draft(self, &draft);
    if (status == KERF_OK) {
        assert_lumps(&self->built, "MAP01 TEXTMAP ZNODES DIALOGUE ENDMAP");
        assert_int_equal(built_lump_bytes(&self->built, LUMP_TEXTMAP).size, size);
        assert_memory_equal(built_lump_bytes(&self->built, LUMP_TEXTMAP).data, text, size);
    }
    return status;
}

static void every_spelling_gives_the_same_vertex_and_keeps_its_bytes(void **state)
{
    workbench *self = *state;
    const char *const spellings[] = {
        "namespace=\"zdoom\";vertex{x=256;y=-0.5;}",
        "\xEF\xBB\xBFNameSpace = \"ZDoom\";\r\nVERTEX\r\n{\r\n\tX = 256.000;\r\n\tY = "
        "-.5;\r\n}\r\n",
        "vertex // x = 1;\r{ /* y = 2; } */ x /**/ = /***/ 0x100 ; y = -5e-1; }",
        "thing { type = \"Imp\"; angle = nan; } vertex { x = 256; y = -0.5; }",
        "vertex { y = -0.5E0; x = +2.56e+2; comment = \"} \\\" // /* x = 3;\"; }",
        "version = 3; mystery { x = 9; inner { y = 8; } } vertex { x = 1; x = 256.; y = -0.5; z = "
        "true; };",
        "vertex { x = 256.00000000000000000000000000000000000000000000001; y = -0.5; zone { x = 7; "
        "} }",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        assert_ok(build_text(self, spellings[i]), &self->built.error);
        assert_int_equal(self->built.map.vertices.count, 3);
        assert_near(self->built.map.vertices.items[0].x, 256, 0);
        assert_near(self->built.map.vertices.items[0].y, -0.5, 0);
        assert_string_equal(self->built.host.messages,
                            "MAP01: removed what would be stale: BLOCKMAP\n");
    }
}

static void a_mistake_is_named_with_its_line_and_column(void **state)
{
    workbench *self = *state;
    const char *const cases[][2] = {
        {"vertex\r\n{\r\n  x = 1\r\n  y = 2;", "line 4, column 3: expected ';', but found 'y'"},
        {"vertex { x = ; }", "line 1, column 14: expected a value, but found ';'"},
        {"vertex { x = 1.2.3; y = 0; }", "line 1, column 14: x must be a number, not '1.2.3'"},
        {"\n\n /* open", "line 3, column 2: this comment is never closed"},
        {"name = \"open;", "line 1, column 8: this string is never closed"},
        {"}", "line 1, column 1: expected a name, but found '}'"},
        {"block {", "line 5, column 1: expected a field's name or '}', but the text ends"},
        {"vertex { x = 5; }", "line 1, column 1: vertex 0 has no y"},
        {"linedef { v1 = 0.5; }", "line 1, column 16: v1 must be a whole number"},
        {"", "line 3, column 1: linedef 0 names vertex 2, but the map has only 2"},
        {"vertex { x = 64; y = 40000; }", "vertex 0 at (64, 40000) is outside the -32768 to 32767"},
        {"vertex { x = 1e999; y = 0; }", "vertex 0 at (1e+308, 0) is outside"},
        {"\xFF\xFEv", "found the byte 0xFF"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        require(build_text(self, cases[i][0]) != KERF_OK);
        assert_contains(self->built.error.message, "MAP01: TEXTMAP line");
        assert_contains(self->built.error.message, cases[i][1]);
    }
}

static void reject_is_written_only_when_asked_for_by_name(void **state)
{
    workbench *self = *state;
    sketch_corridor(&self->map, 3);
    self->built.options.reject = KERF_REJECT_ZERO;
    build(self, SKETCH_UDMF);
    assert_lumps(&self->built, "MAP01 TEXTMAP ZNODES REJECT ENDMAP");
    assert_reject(&self->built, "... ... ...");
    self->built.options.reject = KERF_REJECT_AUTO;
    assert_ok(rebuild_file(&self->built, self->built.file), &self->built.error);
    assert_lumps(&self->built, "MAP01 TEXTMAP ZNODES ENDMAP");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_spelling_gives_the_same_vertex_and_keeps_its_bytes),
        TEST(a_mistake_is_named_with_its_line_and_column),
        TEST(reject_is_written_only_when_asked_for_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
