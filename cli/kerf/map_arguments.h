/* What the command lines of nodes, check and explain share. */
#ifndef KERF_CLI_MAP_ARGUMENTS_H
#define KERF_CLI_MAP_ARGUMENTS_H

#include "common/arguments.h"

enum { LARGEST_MAP_FILE = INT32_MAX };

static inline uint32_t argument_spacing(const arguments *line)
{
    enum { LEAST_SPACING = 4, MOST_SPACING = 1024 };
    return (uint32_t)argument_integer(line, LEAST_SPACING, MOST_SPACING);
}

#endif
