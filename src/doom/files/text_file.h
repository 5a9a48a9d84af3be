/* The files that people write to steer a build, however their editor saved them. */
#ifndef KERF_DOOM_TEXT_FILE_H
#define KERF_DOOM_TEXT_FILE_H

#include "base/buffer.h"

/* Fills the empty `out` with the text as a C string. UTF-16 becomes UTF-8, every kind of line end
 * '\n', and every kind of blank a space; byte order marks go. Messages call the file `name`. */
kerf_status text_file_read(byte_span bytes, const char *name, buffer *out, kerf_error *error);

#endif
