/* The lines that could divide a node, for a person to choose from. */
#ifndef KERF_BSP_SURVEY_H
#define KERF_BSP_SURVEY_H

#include "base/host.h"

#include <kerf/bsp.h>

/* From a node to one of its children. */
typedef struct bsp_step {
    uint32_t line; /* The node's partition. */
    uint32_t side;
} bsp_step;

typedef struct bsp_candidate {
    uint32_t line;
    uint32_t splits;  /* The segs that it would add. */
    uint32_t segs[2]; /* Those that would then be on its right and its left. */
} bsp_candidate;

typedef struct bsp_survey_result {
    bsp_candidate *lines; /* Every line of the node's set. For memory_free(). */
    size_t count;
    size_t dividing; /* Those that could be picked come first: fewest splits, then the most even. */
} bsp_survey_result;

/* Surveys the node that `path` leads to. A step that the builder would refuse as a pick is
 * KERF_ERROR_BAD_INPUT. On failure `found` is empty. */
kerf_status bsp_survey(const kerf_host *host, const kerf_plan *plan, const bsp_step *path,
                       size_t step_count, bsp_survey_result *found, kerf_error *error);

#endif
