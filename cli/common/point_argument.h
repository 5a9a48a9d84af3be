/* Positions on a command line. */
#ifndef KERF_CLI_POINT_ARGUMENT_H
#define KERF_CLI_POINT_ARGUMENT_H

#include "common/arguments.h"

#include <kerf/mesh.h>

#include <math.h>

/* The current value, as X,Y,Z. */
static inline kerf_vec3 argument_point(const arguments *line)
{
    double values[3];
    argument_numbers(line, values, 3);
    if (fabs(values[0]) + fabs(values[1]) + fabs(values[2]) > 1e30)
        usage_error(line, "--%s is too far away", line->current->name);
    return (kerf_vec3){values[0], values[1], values[2]};
}

#endif
