/* Reading and checking the values on a command line. */
#include "common/arguments.h"

#include "base/file.h"
#include "base/tasks.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int64_t argument_integer(const arguments *line, int64_t least, int64_t most)
{
    char *end;
    errno = 0;
    int64_t value = strtoll(line->value, &end, 10);
    if (errno || end == line->value || *end || value < least || value > most)
        usage_error(line, "--%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                    line->current->name, least, most, line->value);
    return value;
}

double argument_positive(const arguments *line, bool zero_too)
{
    double value = argument_number(line);
    if (value < 0 || (value == 0 && !zero_too))
        usage_error(line, "--%s must be %s", line->current->name,
                    zero_too ? "zero or more" : "above zero");
    return value;
}

void argument_numbers(const arguments *line, double *numbers, size_t count)
{
    const char *at = line->value;
    for (size_t i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(at, &end);
        bool valid = end != at && isfinite(numbers[i]);
        end += strspn(end, " ");
        if (!valid || *end != (i + 1 < count ? ',' : '\0')) {
            if (count == 1)
                usage_error(line, "--%s takes a number, not '%s'", line->current->name,
                            line->value);
            usage_error(line, "--%s takes %zu numbers with commas between, not '%s'",
                        line->current->name, count, line->value);
        }
        at = end + 1;
    }
}

double argument_number(const arguments *line)
{
    double number;
    argument_numbers(line, &number, 1);
    return number;
}

enum { LIST_SIZE = 256 };

/* As "a, b or c". */
static const char *list_words(const char *const *words, char listed[LIST_SIZE])
{
    listed[0] = '\0';
    for (int i = 0; words[i]; i++) {
        size_t used = strlen(listed);
        const char *joint = i == 0 ? "" : words[i + 1] ? ", " : " or ";
        snprintf(listed + used, LIST_SIZE - used, "%s%s", joint, words[i]);
    }
    return listed;
}

int argument_choice(const arguments *line, const char *const *choices)
{
    for (int i = 0; choices[i]; i++) {
        if (text_equal_caseless(line->value, choices[i]))
            return i;
    }
    char listed[LIST_SIZE];
    usage_error(line, "--%s takes %s, not '%s'", line->current->name, list_words(choices, listed),
                line->value);
}

uint32_t argument_threads(const arguments *line)
{
    int64_t asked = argument_integer(line, 1, INT32_MAX);
    return (uint32_t)MIN(asked, MAX_THREADS);
}

void argument_sole_operand(const arguments *line, const char **operand)
{
    if (*operand)
        usage_error(line, "one input is expected, but both '%s' and '%s' were given", *operand,
                    line->value);
    *operand = line->value;
}

int arguments_output_ending(const arguments *line, const char *output, const char *const *endings)
{
    for (int i = 0; endings[i]; i++) {
        if (text_ends_with_caseless(output, endings[i]))
            return i;
    }
    char listed[LIST_SIZE];
    usage_error(line, "the output's name must end in %s, and '%s' does not",
                list_words(endings, listed), output);
}

void arguments_protect_input(const arguments *line, const char *output, const char *input)
{
    if (output && input && file_is_same(output, input))
        usage_error(line, "the output would replace the input '%s'; give it another name", input);
}
