/* The tables of numbers that the page reads (page/tables.js), from its own text or from the builder
 * in it. Each is a line such as "splits 4 120 x y line item" (name, bytes a number, rows, columns),
 * and then the rows as little-endian floats. -1 stands for none. */
#ifndef KERF_EXPLAIN_TABLES_H
#define KERF_EXPLAIN_TABLES_H

#include "base/buffer.h"
#include "explain/anatomy.h"

typedef struct table {
    buffer *out;
    int number_size;
} table;

/* A number size of 4 is enough to draw with; 8 keeps coordinates exact. */
table table_start(buffer *out, const char *name, int number_size, size_t rows, const char *columns);
void table_put(table into, const double *numbers, size_t count);

#define TABLE_ROW(into, ...)                                                                       \
    table_put(into, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

static inline double index_cell(uint32_t index)
{
    return index == KERF_NONE ? -1 : (double)index;
}

void tables_put_anatomy(buffer *out, const anatomy *tree);

#endif
