#include "base/error.h"

#include <stdio.h>
#include <string.h>

void message_format(char *message, size_t size, const char *format, va_list arguments)
{
    vsnprintf(message, size, format, arguments);
    for (; *message; message++) {
        if ((uint8_t)*message < ' ' || *message == 0x7F)
            *message = '?';
    }
}

void error_set(kerf_error *error, kerf_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    message_format(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

void error_prefix(kerf_error *error, const char *format, ...)
{
    if (!error)
        return;
    char place[sizeof error->message / 2], cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    memcpy(cause, error->message, sizeof cause);
    error_set(error, error->status, "%s: %s", place, cause);
}
