#include "geom/decimal.h"

#include <math.h>

static const double POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum { LAST_POWER = 22 };

/* Writes exactly `count` digits. */
static char *put_digits(char *at, uint64_t value, int count)
{
    for (int i = count; i-- > 0; value /= 10)
        at[i] = (char)('0' + value % 10);
    return at + count;
}

char *decimal_integer(char *at, uint64_t value)
{
    int count = 1;
    for (uint64_t limit = 10; count < 20 && value >= limit; limit *= 10)
        count++;
    return put_digits(at, value, count);
}

/* Writes digits / 10^places. */
static char *put_fraction(char *at, uint64_t digits, int places)
{
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;
    if (places == 0)
        return decimal_integer(at, digits);
    uint64_t unit = places < 19 ? (uint64_t)POWERS_OF_TEN[places] : UINT64_MAX;
    at = decimal_integer(at, digits / unit);
    *at++ = '.';
    return put_digits(at, digits % unit, places);
}

char *decimal_number(char *at, double value, int digits)
{
    if (value < 0)
        *at++ = '-';
    value = fabs(value);
    if (value < 1e15 && value == (double)(uint64_t)value)
        return decimal_integer(at, (uint64_t)value);

    int exponent = 0;
    if (value < 1e-6 || value >= 1e15) {
        exponent = (int)fmax(floor(log10(value)), -300);
        value /= pow(10, exponent);
    }
    int places = 0;
    while (places < LAST_POWER && value * POWERS_OF_TEN[places] < POWERS_OF_TEN[digits - 1])
        places++;
    at = put_fraction(at, (uint64_t)(value * POWERS_OF_TEN[places] + 0.5), places);
    if (exponent == 0)
        return at;
    *at++ = 'e';
    *at++ = exponent < 0 ? '-' : '+';
    return decimal_integer(at, (uint64_t)(exponent < 0 ? -exponent : exponent));
}
