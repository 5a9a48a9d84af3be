/* Decoding what is inside glTF's URIs (RFC 4648 and RFC 3986). */
#ifndef KERF_GLTF_URI_H
#define KERF_GLTF_URI_H

#include "base/buffer.h"

/* Takes either alphabet and skips white space. False for any other character. */
bool base64_decode(buffer *out, const char *text);

/* Appends the text and a zero byte. A '%' that starts no escape, or would give zero, stays. */
void percent_decode(buffer *out, const char *text);

#endif
