/* A survey must say what the builder then does. */
#include "support/sketch.h"
#include "support/testing.h"

#include "bsp/build.h"
#include "bsp/edges.h"
#include "bsp/survey.h"

enum { DEEPEST = 32 };

static const kerf_host HOST = {.struct_size = sizeof HOST, .thread_count = 1};

static bool builder_accepts(kerf_plan plan, const bsp_step *path, uint32_t depth, uint32_t line)
{
    bsp_pick picks[DEEPEST + 1];
    for (uint32_t i = 0; i <= depth; i++) {
        picks[i] = (bsp_pick){i < depth ? path[i].line : line, {KERF_NONE, KERF_NONE}};
        if (i < depth)
            picks[i].child[path[i].side] = i + 1;
    }
    bsp_request request = {.plan = plan, .picks = picks, .pick_count = depth + 1};
    kerf_bsp *tree;
    kerf_status status = bsp_build(&HOST, &request, &tree, NULL, NULL);
    kerf_bsp_free(tree);
    return status == KERF_OK;
}

static void check_counts(kerf_plan plan, const bsp_step *path, uint32_t depth,
                         const bsp_survey_result *found)
{
    static edge room[2][1024];
    geometry shape;
    edge_set set;
    require(plan.line_count <= COUNT_OF(room[0]));
    require(geometry_open(&HOST, &plan, false, &shape, &set, NULL) == KERF_OK);
    for (uint32_t i = 0; i < depth; i++) {
        edge_set parts[2] = {{room[0]}, {room[1]}};
        parts[path[i].side].edges = set.edges;
        cut_edges(&shape, set, path[i].line, parts);
        set = parts[path[i].side];
    }
    assert_int_equal(found->count, set.count);
    for (size_t i = 0; i < found->count; i++) {
        edge_set parts[2] = {{room[0]}, {room[1]}};
        assert_int_equal(cut_edges(&shape, set, found->lines[i].line, parts).splits,
                         found->lines[i].splits);
        for (int side = 0; side < 2; side++) {
            uint32_t segs = 0;
            for (uint32_t e = 0; e < parts[side].count; e++)
                segs += 1 + (parts[side].edges[e].sides == BOTH_SIDES);
            assert_int_equal(found->lines[i].segs[side], segs);
        }
        if (i > 0 && i < found->dividing)
            require(found->lines[i].splits >= found->lines[i - 1].splits);
    }
    memory_free(&HOST, set.edges);
    geometry_close(&shape);
}

static void a_survey_lists_the_picks_that_the_builder_accepts_with_their_splits(void **state)
{
    (void)state;
    for (uint64_t trial = 0, seed = 1; trial < 6; trial++) {
        sketch map = {0};
        sketch_random(&map, trial, 7, 64, 2);
        sketch_turn(&map, 31.0 * (double)trial, (kerf_point){0, 0});
        kerf_plan plan = sketch_plan(&map);
        bsp_step path[DEEPEST];
        uint32_t depth = 0;
        for (bool convex = false; !convex; depth++) {
            bsp_survey_result found;
            require(depth < DEEPEST &&
                    bsp_survey(&HOST, &plan, path, depth, &found, NULL) == KERF_OK);
            check_counts(plan, path, depth, &found);
            for (uint32_t line = 0; line < plan.line_count; line++) {
                bool listed = false;
                for (size_t i = 0; i < found.dividing; i++)
                    listed |= found.lines[i].line == line;
                assert_int_equal(builder_accepts(plan, path, depth, line), listed);
            }
            convex = found.dividing == 0;
            bsp_candidate next = found.lines[random_below(&seed, (uint32_t)found.dividing)];
            path[depth] = (bsp_step){next.line, next.segs[KERF_LEFT] > next.segs[KERF_RIGHT]};
            memory_free(&HOST, found.lines);
        }
        require(depth > 3);
        /* The last step was along a wall of a convex set. */
        assert_int_equal(bsp_survey(&HOST, &plan, path, depth, &(bsp_survey_result){0}, NULL),
                         KERF_ERROR_BAD_INPUT);
        sketch_free(&map);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_survey_lists_the_picks_that_the_builder_accepts_with_their_splits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
