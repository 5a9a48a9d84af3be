/* Writing files. tests/safety tries the same through the commands. */
#include "support/testing.h"

#include "base/file.h"
#include "base/tasks.h"

#include <stdio.h>
#include <unistd.h>

static const kerf_host HOST = {.struct_size = sizeof(kerf_host), .thread_count = 4};

static void assert_file_holds(const char *path, const char *text)
{
    input_file file;
    kerf_error error;
    assert_ok(input_file_open(&HOST, path, 100, &file, &error), &error);
    assert_int_equal(file.bytes.size, strlen(text));
    assert_memory_equal(file.bytes.data, text, strlen(text));
    input_file_close(&file);
}

static void a_file_changes_only_when_it_is_committed(void **state)
{
    (void)state;
    char path[] = "/tmp/kerf-test-XXXXXX";
    close(mkstemp(path));
    kerf_error error;
    assert_ok(file_save(&HOST, path, "old", 3, &error), &error);
    for (int commit = 0; commit < 2; commit++) {
        output_file *file;
        assert_ok(output_file_open(&HOST, path, &file, &error), &error);
        assert_ok(output_file_write(file, "fewer", 5, &error), &error);
        assert_ok(output_file_write_at(file, 0, "n", 1, &error), &error);
        assert_file_holds(path, "old");
        if (commit)
            assert_ok(output_file_commit(file, &error), &error);
        else
            output_file_discard(file);
    }
    assert_file_holds(path, "newer");
    unlink(path);
}

typedef struct contest {
    char path[64];
    atomic_int mishaps;
} contest;

static void save_and_read(void *job, size_t index, uint32_t worker)
{
    (void)worker;
    contest *self = job;
    uint8_t bytes[5000];
    memset(bytes, (int)index, sizeof bytes);
    input_file file = {0};
    bool whole = file_save(&HOST, self->path, bytes, sizeof bytes, NULL) == KERF_OK &&
                 input_file_open(&HOST, self->path, sizeof bytes, &file, NULL) == KERF_OK &&
                 file.bytes.size == sizeof bytes &&
                 memcmp(file.bytes.data, file.bytes.data + 1, sizeof bytes - 1) == 0;
    self->mishaps += !whole;
    input_file_close(&file);
}

static void writers_of_one_file_do_not_disturb_each_other(void **state)
{
    (void)state;
    char folder[] = "/tmp/kerf-test-XXXXXX";
    require(mkdtemp(folder));
    contest shared = {0};
    snprintf(shared.path, sizeof shared.path, "%s/file", folder);
    tasks_run(&HOST, save_and_read, &shared, 400);
    assert_int_equal(shared.mishaps, 0);
    require(unlink(shared.path) == 0 && rmdir(folder) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_changes_only_when_it_is_committed),
        cmocka_unit_test(writers_of_one_file_do_not_disturb_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
