#include "base/host.h"

#include <stdlib.h>
#include <string.h>

/* Far more than any struct will need, and far less than a stray pointer or number. */
enum { LARGEST_STRUCT = 4096 };

kerf_status sized_struct_read(void *own, size_t own_size, const void *given, kerf_error *error)
{
    memset(own, 0, own_size);
    *(size_t *)own = own_size;
    if (!given)
        return KERF_OK;
    size_t size = *(const size_t *)given;
    /* The size of a pointer to the struct is an easy slip, and would drop every option. */
    if (size <= sizeof size || size % sizeof size != 0 || size > LARGEST_STRUCT)
        return FAIL(error, KERF_ERROR_ARGUMENT, "struct_size is %zu: set it to sizeof the struct",
                    size);
    for (size_t at = own_size; at < size; at++) {
        if (((const uint8_t *)given)[at] != 0)
            return FAIL(error, KERF_ERROR_ARGUMENT,
                        "a field is set that version " KERF_VERSION " of the library lacks");
    }
    memcpy(own, given, MIN(size, own_size));
    *(size_t *)own = own_size;
    return KERF_OK;
}

/* Functions that cannot fail take a host too, so no struct_size is refused. */
kerf_host host_resolve(const kerf_host *given)
{
    const size_t first_size = offsetof(kerf_host, thread_count) + sizeof given->thread_count;
    kerf_host host = {0};
    if (given)
        memcpy(&host, given, MIN(MAX(given->struct_size, first_size), sizeof host));
    host.struct_size = sizeof host;
    host.thread_count = MAX(host.thread_count, 1);
    return host;
}

void host_report(const kerf_host *host, kerf_severity severity, const char *format, ...)
{
    if (!host->report)
        return;
    char message[sizeof(kerf_error)];
    va_list arguments;
    va_start(arguments, format);
    message_format(message, sizeof message, format, arguments);
    va_end(arguments);
    host->report(host->user, severity, message);
}

bool host_progress(const kerf_host *host, double fraction)
{
    return !host->progress || host->progress(host->user, fraction);
}

void *memory_resize(const kerf_host *host, void *block, size_t count, size_t item_size)
{
    if (item_size && count > PTRDIFF_MAX / item_size)
        return NULL;
    size_t size = MAX(count * item_size, 1);
    return host->reallocate ? host->reallocate(host->user, block, size) : realloc(block, size);
}

void *memory_allocate(const kerf_host *host, size_t count, size_t item_size)
{
    return memory_resize(host, NULL, count, item_size);
}

void *memory_zeroed(const kerf_host *host, size_t count, size_t item_size)
{
    void *block = memory_allocate(host, count, item_size);
    return block ? memset(block, 0, count * item_size) : NULL;
}

void *memory_copy(const kerf_host *host, const void *source, size_t size)
{
    void *block = memory_allocate(host, size, 1);
    return block && size ? memcpy(block, source, size) : block;
}

void memory_free(const kerf_host *host, void *block)
{
    if (!host->reallocate)
        free(block);
    else if (block)
        host->reallocate(host->user, block, 0);
}

bool array_grow(const kerf_host *host, void *items_address, size_t *capacity, size_t needed,
                size_t item_size)
{
    void *items;
    memcpy(&items, items_address, sizeof items);
    size_t grown = MAX(needed, MAX(*capacity * 2, 16));
    items = memory_resize(host, items, grown, item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}

void kerf_bytes_free(const kerf_host *host, kerf_bytes *bytes)
{
    kerf_host own = host_resolve(host);
    memory_free(&own, bytes->data);
    *bytes = (kerf_bytes){0};
}

const char *kerf_version(void)
{
    return KERF_VERSION;
}
