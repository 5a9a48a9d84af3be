/* Looks round from every spot of a map that a player can reach. */
#ifndef KERF_DOOM_RENDER_SURVEY_H
#define KERF_DOOM_RENDER_SURVEY_H

#include "base/tasks.h"
#include "doom/render/render.h"

typedef struct survey_spot {
    kerf_point place;
    uint32_t sector;
    render_load most;
    uint16_t degrees[RENDER_TABLES]; /* The way to face for each. */
} survey_spot;

/* Start one as (survey){.host = host, .spacing = units}. */
typedef struct survey {
    const kerf_host *host;
    uint32_t spacing; /* Doubled until the map has a bounded number of spots. */
    ARRAY(survey_spot) spots;
} survey;

/* Where the work of a survey runs, and which part of the host's progress it is. */
typedef struct survey_crew {
    task_pool *pool;
    uint32_t worker;
    double progress_from, progress_span;
} survey_crew;

/* Of a spacing that a caller asks for, where 0 is the default. */
kerf_status survey_check_spacing(uint32_t spacing, kerf_error *error);

/* Lists the middles of the squares of a grid that a player can stand in, in rows from the south. */
kerf_status survey_find_spots(survey *self, const render_tree *tree, kerf_error *error);

/* Looks eight ways from each spot, and more closely where one of the first `tables` is fullest. */
kerf_status survey_look(survey *self, const render_tree *tree, int tables, survey_crew crew,
                        kerf_error *error);

void survey_free(survey *self);

/* The first spot that fills the table most. There must be one. */
size_t survey_worst(const survey *self, int table);

#endif
