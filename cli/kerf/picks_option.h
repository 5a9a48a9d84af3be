/* --picks FILE, for `kerf nodes` and `kerf explain`. */
#ifndef KERF_CLI_PICKS_OPTION_H
#define KERF_CLI_PICKS_OPTION_H

#include "base/file.h"

#include <kerf/nodes.h>

/* Reads the file that `picks` names into it, if it names one. Close `file` after the build. */
static inline kerf_status picks_option_open(const kerf_host *host, kerf_picks *picks,
                                            input_file *file, kerf_error *error)
{
    if (!picks->name)
        return KERF_OK;
    TRY(input_file_open(host, picks->name, KERF_MAX_PICKS_BYTES, file, error));
    picks->text = file->bytes.size ? (const char *)file->bytes.data : "";
    picks->size = file->bytes.size;
    return KERF_OK;
}

#endif
