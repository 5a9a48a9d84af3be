/* Building one map: from its lumps to what becomes of each of them. */
#ifndef KERF_DOOM_MAP_JOB_H
#define KERF_DOOM_MAP_JOB_H

#include "base/buffer.h"
#include "base/tasks.h"
#include "doom/files/source.h"
#include "doom/level/level.h"
#include "doom/picks/picks.h"

#include <kerf/nodes.h>
#include <stdatomic.h>

typedef enum lump_fate { FATE_KEPT, FATE_BUILT, FATE_REMOVED } lump_fate;

typedef struct built_lump {
    lump_fate fate;
    buffer bytes;
} built_lump;

/* What the maps of one call share. */
typedef struct nodes_run {
    kerf_host host;
    kerf_nodes_options options;
    picks_file picks;
    task_pool *pool;
    uint64_t total_work; /* In bytes of input, as is `work_done`. */
    atomic_uint_fast64_t work_done;
    atomic_int_fast64_t reject_room; /* The bytes that new tables may still take. */
} nodes_run;

typedef struct map_job {
    nodes_run *run;
    const source_map *source;
    /* The run's host, except that messages wait in `messages`, to be told in the file's order, and
     * that progress counts as a share of the current stage. */
    kerf_host host;
    buffer messages; /* Each is a byte of severity, its text and a NUL. */
    uint64_t work, stage_start, stage_work;
    atomic_uint_fast64_t work_done;
    uint32_t worker; /* In the run's pool. */

    built_lump lumps[MAP_LUMP_KINDS];
    bool needs_port; /* The new nodes are not for the original engine. */
    kerf_built_map figures;
    kerf_status status;
    kerf_error error;
} map_job;

/* The job must stay in place until it is closed. */
void map_job_open(map_job *self, nodes_run *run, const source_map *map);
void map_job_close(map_job *self);

/* Sets `status`, and `error` if that is a failure. */
void map_job_run(map_job *self, uint32_t worker);

/* The buffer for a lump's new bytes. Running out of memory in it is noticed when the job ends. */
static inline buffer *map_job_build(map_job *self, map_lump kind)
{
    self->lumps[kind].fate = FATE_BUILT;
    return &self->lumps[kind].bytes;
}

#endif
