#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void fail_at(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_near(double value, double expected, double tolerance, const char *file, int line)
{
    if (!(fabs(value - expected) <= tolerance))
        fail_at(file, line, "%.17g is not within %g of %.17g", value, tolerance, expected);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part))
        fail_at(file, line, "\"%s\" does not hold \"%s\"", text, part);
}

static void *counting_reallocate(void *user, void *block, size_t size)
{
    test_host *self = user;
    if (size == 0) {
        self->live_blocks--;
        free(block);
        return NULL;
    }
    if (++self->allocations == self->failing_allocation)
        return NULL;
    self->live_blocks += !block;
    return realloc(block, size);
}

static void record(void *user, kerf_severity severity, const char *message)
{
    test_host *self = user;
    size_t used = strlen(self->messages);
    snprintf(self->messages + used, sizeof self->messages - used, "%s\n", message);
    *(severity == KERF_WARNING ? &self->warnings : &self->notices) += 1;
}

void test_host_open(test_host *self)
{
    *self = (test_host){.host = {.struct_size = sizeof(kerf_host),
                                 .user = self,
                                 .reallocate = counting_reallocate,
                                 .report = record,
                                 .thread_count = 1}};
}

static void fail_each_with(uint32_t thread_count,
                           kerf_status (*attempt)(const kerf_host *host, void *input), void *input)
{
    for (long failing = 1;; failing++) {
        test_host host;
        test_host_open(&host);
        host.host.thread_count = thread_count;
        host.failing_allocation = failing;
        kerf_status status = attempt(&host.host, input);
        if (host.live_blocks != 0 || (status != KERF_OK && status != KERF_ERROR_NO_MEMORY))
            fail_at(__FILE__, __LINE__, "failing allocation %ld: status %d, %ld blocks leaked",
                    failing, (int)status, (long)host.live_blocks);
        if (host.allocations < failing) {
            require(status == KERF_OK && failing > 1);
            return;
        }
    }
}

void fail_each_allocation(kerf_status (*attempt)(const kerf_host *host, void *input), void *input)
{
    fail_each_with(1, attempt, input);
    fail_each_with(2, attempt, input);
}
