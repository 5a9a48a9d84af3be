/* Numbers as text, for large files: several times as fast as printf, and free of the locale. */
#ifndef KERF_GEOM_DECIMAL_H
#define KERF_GEOM_DECIMAL_H

#include <stdint.h>

/* The most characters that either function writes. Both return the end, and add no zero byte. */
enum { DECIMAL_SIZE = 32 };

char *decimal_integer(char *at, uint64_t value);

/* A finite number, rounded to `digits` significant digits (at most 15), without trailing zeros. */
char *decimal_number(char *at, double value, int digits);

#endif
