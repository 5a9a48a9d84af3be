/* Writing JSON. Each call adds a member called `key`, or with a NULL key an item of an array or the
 * document itself, after a comma if a value stands just before it. Keys are not escaped. */
#ifndef KERF_BASE_JSON_H
#define KERF_BASE_JSON_H

#include "base/buffer.h"

/* The comma and the key alone, for a value that the caller writes. */
void json_key(buffer *out, const char *key);

void json_open_object(buffer *out, const char *key);
void json_close_object(buffer *out);
void json_open_array(buffer *out, const char *key);
void json_close_array(buffer *out);
/* Puts the next member or item, which must follow, on a new line. */
void json_new_line(buffer *out);
/* Closes the outermost object, and its line. */
void json_close_document(buffer *out);

/* As text_put_json() and text_put_json_number() write them. */
void json_text(buffer *out, const char *key, const char *text);
void json_number(buffer *out, const char *key, double value);
void json_numbers(buffer *out, const char *key, const double *values, size_t count);
void json_unsigned(buffer *out, const char *key, uint64_t value);
void json_bool(buffer *out, const char *key, bool value);

#endif
