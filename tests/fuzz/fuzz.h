/* What the fuzz targets share. */
#ifndef KERF_TESTS_FUZZ_H
#define KERF_TESTS_FUZZ_H

#include <kerf/base.h>

#include <stdio.h>
#include <stdlib.h>

/* libFuzzer's entry, which each target defines. It returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A promise that must hold for every input. */
#define REQUIRE(condition)                                                                         \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), abort()))

/* Whether a call succeeded. One that did not must have said why, and not have blamed its caller. */
static inline bool succeeded(kerf_status status, const kerf_error *error)
{
    if (status == KERF_OK)
        return true;
    REQUIRE(error->status == status && error->message[0] != '\0');
    REQUIRE(status != KERF_ERROR_ARGUMENT);
    return false;
}

#endif
