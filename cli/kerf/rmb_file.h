/* Finding the RMB options of a build. */
#ifndef KERF_CLI_RMB_FILE_H
#define KERF_CLI_RMB_FILE_H

#include "base/file.h"

#include <kerf/nodes.h>

/* All zeros is none. */
typedef struct rmb_file {
    input_file text;
    buffer path;
} rmb_file;

/* Points the options at the file that their `rmb_name` names. If that is NULL and the build traces
 * sight, at the .rej file beside `input`, if there is one. Close it even if this fails. */
kerf_status rmb_file_open(const kerf_host *host, const char *input, kerf_nodes_options *options,
                          rmb_file *self, kerf_error *error);
void rmb_file_close(rmb_file *self);

#endif
