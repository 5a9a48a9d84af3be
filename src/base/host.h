/* The host's services: memory, messages and progress. */
#ifndef KERF_BASE_HOST_H
#define KERF_BASE_HOST_H

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Copies a caller's struct that starts with struct_size, as <kerf/base.h> promises. `given` may be
 * NULL. On failure `own` holds the defaults. */
kerf_status sized_struct_read(void *own, size_t own_size, const void *given, kerf_error *error);

/* Every public entry starts with this. All other functions take the result, never NULL. */
kerf_host host_resolve(const kerf_host *given);

void host_report(const kerf_host *host, kerf_severity severity, const char *format, ...)
    PRINTF_LIKE(3);

/* False when the host cancels. */
bool host_progress(const kerf_host *host, double fraction);

/* These return NULL only for want of memory: a count of zero gives a block too. */
void *memory_allocate(const kerf_host *host, size_t count, size_t item_size);
void *memory_zeroed(const kerf_host *host, size_t count, size_t item_size);
void *memory_resize(const kerf_host *host, void *block, size_t count, size_t item_size);
void *memory_copy(const kerf_host *host, const void *source, size_t size);
void memory_free(const kerf_host *host, void *block);

/* A growing array; all zeros is an empty one. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/* `items_address` is the address of a pointer of any type. On failure nothing changes. */
bool array_grow(const kerf_host *host, void *items_address, size_t *capacity, size_t needed,
                size_t item_size);

/* These give false for want of memory. RESERVE makes room for `more` items past the count. */
#define ARRAY_RESERVE(host, array, more)                                                           \
    ((array)->capacity - (array)->count >= (more) ||                                               \
     array_grow(host, &(array)->items, &(array)->capacity, (array)->count + (more),                \
                sizeof *(array)->items)) /* NOLINT(bugprone-sizeof-expression) */
#define ARRAY_PUSH(host, array, ...)                                                               \
    (ARRAY_RESERVE(host, array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))
#define ARRAY_FREE(host, array)                                                                    \
    (memory_free(host, (array)->items), (array)->items = NULL,                                     \
     (array)->count = (array)->capacity = 0)

#endif
