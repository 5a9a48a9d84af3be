/* The text files that steer a build: picks, and RMB options. */
#ifndef KERF_CLI_TEXT_FILES_H
#define KERF_CLI_TEXT_FILES_H

#include "base/file.h"

#include <kerf/nodes.h>

/* Points `text` at the file that it names, if it names one. Close `file` after the build. */
kerf_status text_file_open(const kerf_host *host, kerf_text_file *text, input_file *file,
                           kerf_error *error);

/* If the build traces sight and names no RMB file, names the .rej file beside `input`, if there is
 * one. `path` holds that name. */
kerf_status find_rmb_file(const char *input, kerf_nodes_options *options, buffer *path,
                          kerf_error *error);

#endif
