/* RMB option files, on a straight corridor in which all sectors see each other. */
#include "rebuilt.h"

static kerf_status build_with(rebuilt *built, int sectors, const void *text, size_t size)
{
    sketch map = {0};
    sketch_corridor(&map, sectors);
    built->options = (kerf_nodes_options){.rmb = {text, size, "a.rej"}};
    kerf_status status = rebuild_sketch(built, &map, SKETCH_DOOM);
    sketch_free(&map);
    return status;
}

static void check(const char *text, const char *expected)
{
    rebuilt built = {0};
    assert_ok(build_with(&built, (int)strcspn(expected, " "), text, strlen(text)), &built.error);
    assert_reject(&built, expected);
    assert_int_equal(built.host.warnings, 0);
    rebuilt_free(&built);
}

static void blind_limits_how_far_a_sector_sees(void **state)
{
    (void)state;
    check("BLIND 0 1", ".... #### .... ....");
    check("BLIND 1 (1)", ".... #.## .... ....");
    check("BLIND 2 0 3", "..## .... .... ##..");
    check("BLIND 0 1\nBLIND 2 1", ".... ...# .... ....");
}

static void safe_limits_from_how_far_a_sector_is_seen(void **state)
{
    (void)state;
    check("SAFE 0 (1)", ".#.. .#.. .#.. .#..");
    check("SAFE 2 (0)", ".... .... #... #...");
    check("SAFE 1 3\nBLIND 0 3", "...# ...# ...# ####");
}

static void length_counts_the_lines_that_sight_may_cross(void **state)
{
    (void)state;
    check("LENGTH 0", ".### #.## ##.# ###.");
    check("LENGTH 2", "...# .... .... #...");
}

static void distance_is_between_nearest_points_and_spares_near_sectors(void **state)
{
    (void)state;
    check("DISTANCE 192", "..... ..... ..... ..... .....");
    check("DISTANCE 191", "....# ..... ..... ..... #....");
    check("DISTANCE 1", "...## ....# ..... #.... ##...");
}

static void line_is_a_wall(void **state)
{
    (void)state;
    check("LINE 1", "..## ..## ##.. ##..");
}

static void include_and_exclude_go_one_way_and_override_the_rest(void **state)
{
    (void)state;
    check("EXCLUDE (0 1) (2 3)", "..## ..## .... ....");
    check("INCLUDE 0 3\nLINE 1", "..#. ..## ##.. ##..");
    check("EXCLUDE 0 3\nINCLUDE 0 (2 3)\nBLIND 0 0", "##.# .... .... ....");
}

static void a_group_acts_as_one_sector(void **state)
{
    (void)state;
    check("GROUP 1 (0)\nBLIND 1 1", "..## ..## .... ....");
    check("GROUP 1 (2)\nLINE 1", "...# .... .... #...");
    check("GROUP 1 (2)\nLENGTH 1", "...# .... .... #...");
    check("GROUP 1 (0)\nBLIND 0 1\nINCLUDE 1 3\nINCLUDE 0 2", "##.. ###. .... ....");
}

static void sections_are_for_their_own_map(void **state)
{
    (void)state;
    check("LENGTH 0\nE1M1\nBLIND 0 77\nDOOR 3\nmap01 # ours\nLENGTH 1\nMAP02\nSAFE 0 0\nMAP01\n"
          "EXCLUDE 1 1",
          "..# .#. #..");
}

static void it_reads_files_as_people_save_them(void **state)
{
    (void)state;
    const char *expected = "... #.# ..#";
    check("\xEF\xBB\xBF# caf\xC3\xA9\r\n\r\n\tbli 1 ( 1 )  # why\r\nExc(2)(2)\r\n\x1A", expected);
    check("Blind\xC2\xA0"
          "1, 1\rEXCLUDE 02 2",
          expected);
    const char plain[] = "BLIND 1 1\r\nEXCLUDE 2 2";
    uint8_t wide[2 * sizeof plain] = {0xFF, 0xFE};
    for (size_t i = 0; plain[i]; i++)
        wide[2 + 2 * i] = (uint8_t)plain[i];
    rebuilt built = {0};
    assert_ok(build_with(&built, 3, wide, sizeof wide), &built.error);
    assert_reject(&built, expected);
    rebuilt_free(&built);
}

static void any_other_option_is_named_in_a_warning(void **state)
{
    (void)state;
    const char *text = "DOOR 3\nINV BLIND 1 (2)\nSAFE 0 0\nvortex 1 2\n";
    rebuilt built = {0};
    assert_ok(build_with(&built, 3, text, strlen(text)), &built.error);
    assert_reject(&built, "#.. #.. #..");
    assert_int_equal(built.host.warnings, 3);
    assert_contains(built.host.messages, "a.rej line 1: the option DOOR is not supported");
    assert_contains(built.host.messages, "a.rej line 2: the option INVERT is not supported");
    assert_contains(built.host.messages, "a.rej line 4: the option VORTEX is unknown");
    rebuilt_free(&built);
}

static void a_mistake_names_its_line_and_cause(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"\r\n\r\nBLIND 1", "a.rej line 3: BLIND ends too soon"},
        {"SAFE 1 (0 1", "SAFE ends too soon"},
        {"LENGTH -1", "LENGTH cannot take \"-1\""},
        {"INCLUDE 0 1 2", "INCLUDE cannot take \"2\""},
        {"GROUP 0 ()", "GROUP cannot take \")\""},
        {"EXCLUDE 0 3", "EXCLUDE names sector 3, but the map's last is 2"},
        {"LINE 99999999999999999999", "LINE names linedef 99999999999999999999, but"},
        {"PK\x03\x04", "\"PK??\" is neither an RMB option nor a map's name"},
        {"MAP01 BLIND 0 1", "\"MAP01\" is neither"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rebuilt built = {0};
        assert_int_equal(build_with(&built, 3, cases[i][0], strlen(cases[i][0])),
                         KERF_ERROR_BAD_INPUT);
        assert_contains(built.error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blind_limits_how_far_a_sector_sees),
        cmocka_unit_test(safe_limits_from_how_far_a_sector_is_seen),
        cmocka_unit_test(length_counts_the_lines_that_sight_may_cross),
        cmocka_unit_test(distance_is_between_nearest_points_and_spares_near_sectors),
        cmocka_unit_test(line_is_a_wall),
        cmocka_unit_test(include_and_exclude_go_one_way_and_override_the_rest),
        cmocka_unit_test(a_group_acts_as_one_sector),
        cmocka_unit_test(sections_are_for_their_own_map),
        cmocka_unit_test(it_reads_files_as_people_save_them),
        cmocka_unit_test(any_other_option_is_named_in_a_warning),
        cmocka_unit_test(a_mistake_names_its_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
