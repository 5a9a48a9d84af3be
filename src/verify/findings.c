#include "verify/findings.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_OF_A_KIND = 10000, MESSAGE_SIZE = 512 };

const char *kerf_finding_name(kerf_finding_kind kind)
{
    static const char *const NAMES[FINDING_KINDS] = {
        "broken",    "uncovered", "concave",  "stray",    "boxes",
        "misplaced", "open",      "unlisted", "blind",    "stale",
        "limit",     "visplanes", "drawsegs", "openings", "solidsegs"};
    return (unsigned)kind < FINDING_KINDS ? NAMES[kind] : "unknown";
}

double to_hundredths(double value)
{
    return round(value * 100) / 100 + 0.0; /* The sum turns -0 into 0. */
}

kerf_finding finding_at(kerf_finding_kind kind, kerf_point place)
{
    return (kerf_finding){.kind = kind,
                          .place = place,
                          .line = KERF_NONE,
                          .sector = KERF_NONE,
                          .seg = KERF_NONE,
                          .subsector = KERF_NONE,
                          .node = KERF_NONE};
}

void findings_add(findings *self, verdict weight, kerf_finding finding, const char *format, ...)
{
    if (self->counts[weight][finding.kind]++ >= MOST_OF_A_KIND) {
        self->omitted++;
        return;
    }
    char text[MESSAGE_SIZE] = "";
    if (self->tree_title)
        snprintf(text, sizeof text, "in the %s nodes, ", self->tree_title);
    va_list values;
    va_start(values, format);
    vsnprintf(text + strlen(text), sizeof text - strlen(text), format, values);
    va_end(values);
    char *message = memory_copy(self->host, text, strlen(text) + 1);
    finding.message = message;
    finding.tree = self->tree;
    if (!message || !ARRAY_PUSH(self->host, &self->lists[weight], finding)) {
        memory_free(self->host, message);
        self->failed = true;
    }
}

void findings_free(findings *self)
{
    for (size_t weight = 0; weight < COUNT_OF(self->lists); weight++) {
        for (size_t i = 0; i < self->lists[weight].count; i++)
            memory_free(self->host, (char *)self->lists[weight].items[i].message);
        ARRAY_FREE(self->host, &self->lists[weight]);
    }
}

void *findings_scratch(findings *self, size_t count, size_t item_size)
{
    void *block = memory_zeroed(self->host, count, item_size);
    self->failed |= !block;
    return block;
}
