/* The first column of the tables that nodes and check print: the maps' names. */
#ifndef KERF_CLI_NAME_COLUMN_H
#define KERF_CLI_NAME_COLUMN_H

#include "base/text.h"

enum { LEAST_NAME_WIDTH = 8 };

/* In characters, which a name in an archive may have fewer of than bytes. */
static inline size_t name_width(const char *name)
{
    size_t width = 0;
    for (; *name; width++)
        text_next_code_point(&name);
    return width;
}

static inline void put_name_cell(buffer *out, const char *name, size_t width)
{
    text_put_printable(out, name);
    buffer_fill(out, ' ', width - name_width(name));
}

#endif
