/* The faults and warnings of one map, as they are found. */
#ifndef KERF_VERIFY_FINDINGS_H
#define KERF_VERIFY_FINDINGS_H

#include "base/host.h"

#include <kerf/check.h>

enum { FINDING_KINDS = KERF_FINDING_SOLIDSEGS + 1 };

typedef enum verdict { FAULT, WARNING } verdict;

/* Running out of memory is remembered, so that checks need not return it. */
typedef struct findings {
    const kerf_host *host;
    ARRAY(kerf_finding) lists[2]; /* By verdict. */
    size_t counts[2][FINDING_KINDS];
    size_t omitted;
    uint32_t tree;          /* The one being checked. */
    const char *tree_title; /* If set, messages start with it. */
    /* A step is a look at one line, seg, node or list entry. Loops whose length a file can set to
     * the square of its size count theirs here, and end when there are none left. */
    int64_t steps_left;
    bool failed;
} findings;

static inline bool has_steps(const findings *self)
{
    return self->steps_left >= 0;
}

/* A finding that names nothing yet. */
kerf_finding finding_at(kerf_finding_kind kind, kerf_point place);

void findings_add(findings *self, verdict weight, kerf_finding finding, const char *format, ...)
    PRINTF_LIKE(4);
void findings_free(findings *self);

/* Zeroed memory for a check, or NULL with the failure remembered. */
void *findings_scratch(findings *self, size_t count, size_t item_size);

/* For a kerf_point in a message. */
#define PLACE "(%.7g, %.7g)"
#define XY(point) to_hundredths((point).x), to_hundredths((point).y)
double to_hundredths(double value);

#endif
