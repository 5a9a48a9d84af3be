/* The pool of threads. */
#include "support/testing.h"

#include "base/tasks.h"

static const kerf_host HOST = {.struct_size = sizeof(kerf_host), .thread_count = 4};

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_tasks_each_run_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
