/* Filling in a kerf_error. */
#ifndef KERF_BASE_ERROR_H
#define KERF_BASE_ERROR_H

#include <kerf/base.h>

#include <stdarg.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at)
#endif

/* Returns from the calling function unless `call` gives KERF_OK. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        kerf_status tried = (call);                                                                \
        if (tried != KERF_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

/* As vsnprintf(), but names from a file cannot break the line: control characters become '?'. */
void message_format(char *message, size_t size, const char *format, va_list arguments);

void error_set(kerf_error *error, kerf_status status, const char *format, ...) PRINTF_LIKE(3);

/* Fills `error` and gives `status`. A macro, so that analysers can see it never gives KERF_OK. */
#define FAIL(error, status, ...) (error_set(error, status, __VA_ARGS__), (status))
#define FAIL_NO_MEMORY(error) FAIL(error, KERF_ERROR_NO_MEMORY, "out of memory")
#define FAIL_CANCELLED(error) FAIL(error, KERF_ERROR_CANCELLED, "cancelled")

/* Puts "place: " before the message, for callers that know more of where it happened. */
void error_prefix(kerf_error *error, const char *format, ...) PRINTF_LIKE(2);

#endif
