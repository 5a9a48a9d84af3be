/* The library keeps no state of its own: calls that run at once give what each gives alone. */
#include "support/sketch.h"
#include "support/testing.h"

#include "base/thread.h"

#include <kerf/check.h>
#include <kerf/explain.h>

enum { MAPS = 3, ROUNDS = 3 };

typedef struct job {
    const kerf_bytes *input;
    kerf_nodes_options options;
    uint32_t thread_count;
    buffer results; /* The new file, then a figure of its tree. */
    size_t faults;
    kerf_status status;
    kerf_error error;
} job;

static const kerf_host HOST = {.struct_size = sizeof HOST};

static kerf_status build_check_and_explain(job *self)
{
    kerf_host host = {.struct_size = sizeof host, .thread_count = self->thread_count};
    kerf_error *error = &self->error;
    kerf_nodes *built;
    TRY(kerf_nodes_build(&host, self->input->data, self->input->size, &self->options, &built,
                         error));
    size_t size = built->size;
    uint8_t *file = buffer_extend(&self->results, size);
    kerf_nodes_copy(built, file);
    kerf_nodes_free(built);

    kerf_check_report *report;
    TRY(kerf_check(&host, file, size, NULL, &report, error));
    self->faults = report->fault_count;
    kerf_check_free(report);

    kerf_bytes figure;
    kerf_explain_options options = {.struct_size = sizeof options, .format = KERF_EXPLAIN_SVG};
    TRY(kerf_explain(&host, file, size, &options, &figure, error));
    buffer_put(&self->results, figure.data, figure.size);
    kerf_bytes_free(&host, &figure);
    return KERF_OK;
}

static void run_job(void *argument)
{
    job *self = argument;
    self->status = build_check_and_explain(self);
}

static kerf_bytes draw_maps(void)
{
    static const char *const names[MAPS] = {"MAP01", "MAP02", "MAP03"};
    wad_draft draft;
    wad_draft_open(&draft);
    for (int i = 0; i < MAPS; i++) {
        sketch map = {0};
        sketch_random(&map, (uint64_t)i + 1, 14 - 4 * i, 64, 3);
        wad_draft_map(&draft, names[i], &map, (sketch_format)i);
        sketch_free(&map);
    }
    return wad_draft_finish(&draft);
}

static void two_builds_at_once_give_the_bytes_of_lone_builds(void **state)
{
    (void)state;
    kerf_bytes input = draw_maps();
    const kerf_nodes_options options[2] = {
        {sizeof *options, .gl_format = KERF_GL_ZGL, .reject = KERF_REJECT_REAL},
        {sizeof *options, .effort = KERF_EFFORT_BEST, .budget = 10, .cpu = KERF_CPU_PLAIN},
    };
    job lone[2];
    for (int i = 0; i < 2; i++) {
        lone[i] = (job){&input, options[i], .thread_count = 1, .results.host = &HOST};
        assert_ok(build_check_and_explain(&lone[i]), &lone[i].error);
    }
    require(lone[0].results.size != lone[1].results.size);

    for (uint32_t round = 0; round < ROUNDS; round++) {
        job jobs[2];
        thread threads[2];
        for (int i = 0; i < 2; i++) {
            jobs[i] = (job){&input, options[i], .thread_count = 1 + round, .results.host = &HOST};
            require(thread_start(&threads[i], run_job, &jobs[i]));
        }
        for (int i = 0; i < 2; i++)
            thread_join(&threads[i]);
        for (int i = 0; i < 2; i++) {
            assert_ok(jobs[i].status, &jobs[i].error);
            assert_int_equal(jobs[i].faults, 0);
            assert_int_equal(jobs[i].results.size, lone[i].results.size);
            assert_memory_equal(jobs[i].results.data, lone[i].results.data, lone[i].results.size);
            buffer_free(&jobs[i].results);
        }
    }
    for (int i = 0; i < 2; i++)
        buffer_free(&lone[i].results);
    kerf_bytes_free(NULL, &input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_builds_at_once_give_the_bytes_of_lone_builds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
