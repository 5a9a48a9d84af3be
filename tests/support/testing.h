/* What every C test includes: cmocka, a few assertions, and a host that records. */
#ifndef KERF_TESTS_TESTING_H
#define KERF_TESTS_TESTING_H

#include "base/host.h"
#include "base/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>

#include <cmocka.h>

/* Unlike cmocka's own, these tell analysers that a failure ends the test. */
#define require(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, "%s", #condition))
#define assert_ok(call, error)                                                                     \
    ((call) == KERF_OK ? (void)0 : fail_at(__FILE__, __LINE__, "%s", (error)->message))
#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

_Noreturn void fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
void check_near(double value, double expected, double tolerance, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

/* Keeps messages, counts blocks, and can fail one allocation. Must stay in place. */
typedef struct test_host {
    kerf_host host;
    atomic_long allocations, live_blocks;
    long failing_allocation; /* Counted from 1; 0 for none. */
    int notices, warnings;
    char messages[16384]; /* One a line, as many as fit. */
} test_host;

void test_host_open(test_host *self);

/* Runs `attempt` with its first allocation failing, then its second, and so on to the last, on one
 * thread and on two. Each run must report KERF_ERROR_NO_MEMORY, or succeed, and leak nothing. */
void fail_each_allocation(kerf_status (*attempt)(const kerf_host *host, void *input), void *input);

#endif
