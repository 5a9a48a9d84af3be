/* Holding a call to its usual result when memory runs out, or when threads crowd it. */
#ifndef KERF_TESTS_TERRAIN_TRIALS_H
#define KERF_TESTS_TERRAIN_TRIALS_H

#include "grids.h"

/* Start one with the first two fields. */
typedef struct trial trial;
struct trial {
    kerf_status (*call)(const kerf_host *host, trial *self);
    const void *input;
    uint32_t digest, usual_digest; /* The call adds its results to the first. */
    kerf_error error;
};

void trial_digest(trial *self, const void *bytes, size_t size);
void trial_digest_mesh(trial *self, const kerf_mesh *mesh);
/* Of a file, or of all in a folder. */
void trial_digest_path(trial *self, const char *path);

/* Fails each of the call's allocations in turn. It must leak nothing, and either say that memory
 * ran out or give its usual results. */
void trial_fail_each_allocation(trial each);

#endif
