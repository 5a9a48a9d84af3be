/* Finding out which tiles a job has. Every shard does this for itself, and gets the same answer. */
#ifndef KERF_TILES_SURVEY_H
#define KERF_TILES_SURVEY_H

#include "tiles/ground.h"

/* Fills in the job's `tiles` and `sample_digest`. `grounds` has one for each of the host's threads.
 */
kerf_status survey_job(tile_job *job, ground **grounds, kerf_error *error);

#endif
