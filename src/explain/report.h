/* What kerf_check() found, as the page reads it (page/report.js), from its own text or from the
 * builder in it: the findings as JSON, a zero byte, and the tables of the heat map. */
#ifndef KERF_EXPLAIN_REPORT_H
#define KERF_EXPLAIN_REPORT_H

#include "base/buffer.h"

#include <kerf/check.h>

void report_put(buffer *out, const kerf_checked_map *checked);

#endif
