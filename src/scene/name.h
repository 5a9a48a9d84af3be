/* Names as NIFF's rules have them. */
#ifndef KERF_SCENE_NAME_H
#define KERF_SCENE_NAME_H

#include "base/buffer.h"

/* Fills the empty `out` with `text` in ASCII with no spaces, and a zero byte. */
void name_put_ascii(buffer *out, const char *text);

#endif
