/* The findings of `kerf check`, as text or as JSON. */
#ifndef KERF_CLI_CHECK_REPORT_H
#define KERF_CLI_CHECK_REPORT_H

#include "base/buffer.h"

#include <kerf/check.h>

void check_report_json(buffer *out, const kerf_check_report *report);

/* `limits` adds the renderer's tables as columns; `all` lists every finding. */
void check_report_text(buffer *out, const kerf_check_report *report, bool limits, bool all);

#endif
