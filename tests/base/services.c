/* Text escaping, tasks and files. */
#include "support/testing.h"

#include "base/file.h"
#include "base/tasks.h"
#include "base/text.h"

#include <math.h>
#include <unistd.h>

static const kerf_host HOST = {.struct_size = sizeof(kerf_host), .thread_count = 4};

static void assert_written(void (*put)(buffer *, const char *), const char *text,
                           const char *expected)
{
    buffer out = {.host = &HOST};
    put(&out, text);
    buffer_u8(&out, 0);
    assert_string_equal(out.data, expected);
    buffer_free(&out);
}

static void text_stays_text(void **state)
{
    (void)state;
    assert_written(text_put_json, "\"\\\n</script>", "\"\\\"\\\\\\u000a\\u003c/script>\"");
    assert_written(text_put_json, "é\xE9\xF0\x9F\x8C\x8D\xE2\x80\xA8",
                   "\"éé\xF0\x9F\x8C\x8D\\u2028\"");
    assert_written(text_put_markup, "<a b='&'>\1", "&#60;a b=&#39;&#38;&#39;&#62;?");
    assert_written(text_put_printable, "\x1b[2J\xC2\x9B\xE2\x82", "?[2J?â?");
}

static void json_numbers_read_back_exactly(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (int i = 0; i < 1000; i++) {
        double value = i ? double_from_bits(random_next(&random)) : NAN;
        buffer out = {.host = &HOST};
        text_put_json_number(&out, value);
        buffer_u8(&out, 0);
        if (isfinite(value))
            require(strtod((const char *)out.data, NULL) == value);
        else
            assert_string_equal(out.data, "null");
        buffer_free(&out);
    }
}

typedef struct fan {
    task_pool *pool;
    atomic_int *leaves;
    int depth;
} fan;

static void spread_out(void *job, size_t index, uint32_t worker)
{
    fan next = *(const fan *)job;
    next.depth--;
    if (next.depth > 0)
        task_pool_run(next.pool, worker, spread_out, &next, 3);
    else if (worker < HOST.thread_count)
        atomic_fetch_add(next.leaves, 1 + (int)index);
}

static void nested_tasks_each_run_once(void **state)
{
    (void)state;
    task_pool pool;
    atomic_int leaves = 0;
    task_pool_open(&pool, &HOST);
    task_pool_run(&pool, 0, spread_out, &(fan){&pool, &leaves, 7}, 3);
    task_pool_close(&pool);
    assert_int_equal(leaves, 729 * (1 + 2 + 3));
}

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(json_numbers_read_back_exactly),
        cmocka_unit_test(nested_tasks_each_run_once),
        cmocka_unit_test(a_file_changes_only_when_it_is_committed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
