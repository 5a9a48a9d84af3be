/* The values of UDMF fields that are numbers. */
#include "doom/files/udmf.h"

#include <math.h>

static unsigned digit_value(uint8_t c)
{
    return c >= '0' && c <= '9' ? c - '0' : (c | 0x20) >= 'a' ? (c | 0x20) - 'a' + 10 : 99;
}

/* Adds digits to `value`, and returns how many there were. */
static int read_digits(const uint8_t **at, const uint8_t *end, unsigned base, double *value)
{
    const uint8_t *start = *at;
    for (; *at < end && digit_value(**at) < base; ++*at)
        *value = *value * base + digit_value(**at);
    return (int)MIN(*at - start, 1000);
}

static double read_sign(const uint8_t **at, const uint8_t *end)
{
    return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-' ? -1 : 1;
}

/* Not strtod(), which follows the locale, wants a terminator and is slow. This is exact up to 15
 * digits, and past them far finer than the 1/65536 to which coordinates are rounded. */
static bool parse_decimal(const uint8_t *at, const uint8_t *end, double *number)
{
    enum { MOST_DECIMALS = 40 };
    int digits = read_digits(&at, end, 10, number);
    double exponent = 0;
    if (at < end && *at == '.') {
        at++;
        int decimals = read_digits(&at, at + MIN(end - at, MOST_DECIMALS), 10, number);
        read_digits(&at, end, 10, &(double){0});
        digits += decimals;
        exponent = -decimals;
    }
    if (at < end && (*at | 0x20) == 'e') {
        at++;
        double sign = read_sign(&at, end), written = 0;
        if (!read_digits(&at, end, 10, &written))
            return false;
        exponent += sign * written;
    }
    double scale = 1;
    for (int i = 0; i < MIN(fabs(exponent), 308); i++)
        scale *= 10;
    *number = exponent < 0 ? *number / scale : *number * scale;
    return digits > 0 && at == end;
}

static bool parse_number(byte_span text, bool octal, double *number)
{
    const uint8_t *at = text.data, *end = at + text.size;
    double sign = read_sign(&at, end), value = 0;
    bool valid = false;
    if (end - at >= 2 && at[0] == '0' && ((at[1] | 0x20) == 'x' || octal)) {
        bool hexadecimal = (at[1] | 0x20) == 'x';
        const uint8_t *digits = at + 1 + hexadecimal;
        valid = read_digits(&digits, end, hexadecimal ? 16 : 8, &value) && digits == end;
    }
    if (!valid) {
        value = 0;
        valid = parse_decimal(at, end, &value);
    }
    *number = sign * value;
    return valid;
}

/* Nearly every integer is a few decimal digits, which need none of the above. */
static bool parse_plain_integer(byte_span text, int32_t *integer)
{
    if (text.size == 0 || text.size > 9 || text.data[0] == '0')
        return false;
    uint32_t value = 0;
    bool digits = true;
    for (size_t i = 0; i < text.size; i++) {
        digits &= text.data[i] - (unsigned)'0' < 10;
        value = value * 10 + text.data[i] - '0';
    }
    *integer = digits ? (int32_t)value : *integer;
    return digits;
}

bool udmf_parse_number(byte_span text, double *number)
{
    return parse_number(text, false, number);
}

static kerf_status bad_value(const udmf_reader *reader, const udmf_field *field, const char *wanted,
                             kerf_error *error)
{
    return UDMF_FAIL(reader, field->value.data, error, KERF_ERROR_BAD_INPUT,
                     "%.*s must be %s, not '%.*s'", (int)field->key.size, field->key.data, wanted,
                     (int)MIN(field->value.size, UDMF_QUOTED_AT_MOST), field->value.data);
}

kerf_status udmf_number(const udmf_reader *reader, const udmf_field *field, double *number,
                        kerf_error *error)
{
    return udmf_parse_number(field->value, number) ? KERF_OK
                                                   : bad_value(reader, field, "a number", error);
}

kerf_status udmf_integer(const udmf_reader *reader, const udmf_field *field, int32_t *integer,
                         kerf_error *error)
{
    if (parse_plain_integer(field->value, integer))
        return KERF_OK;
    double number;
    if (!parse_number(field->value, true, &number) || number < INT32_MIN || number > UINT32_MAX ||
        number != (double)(int64_t)number)
        return bad_value(reader, field, "a whole number of at most 32 bits", error);
    *integer = (int32_t)(uint32_t)(int64_t)number; /* Some tools write -1 as unsigned. */
    return KERF_OK;
}
