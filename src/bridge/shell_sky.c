/* The sky is painted on the surfaces that close the level, as it looks from the player's start.
 * That projection is curved, so triangles that look large from there are first divided. */
#include "bridge/shell.h"

/* Engines wrap 1024 columns around the horizon, and put row 100 on it. */
enum { SKY_COLUMNS = 1024, HORIZON_ROW = 100, DIVISIONS = 4 };

/* The cosine of the widest angle that an edge may span: about 11 degrees. */
#define WIDEST_EDGE 0.98

typedef struct projection {
    surfaces *surfaces;
    surface *sky;
    kerf_vec3 eye;
    welder edges;         /* From one position to another. */
    uint32_t solid_count; /* The first so many are those of solid triangles. */
} projection;

static uint32_t number_edge(projection *self, const surface_corner *from, const surface_corner *to)
{
    float row[6];
    memcpy(row, from->position, sizeof from->position);
    memcpy(row + 3, to->position, sizeof to->position);
    return welder_add(&self->edges, row);
}

static kerf_vec3 from_eye(const projection *self, const surface_corner *corner)
{
    return v3_sub(v3_load(corner->position), self->eye);
}

/* This depends on the edge alone, so the triangles on its two sides agree. */
static bool should_cut(projection *self, const surface_corner *from, const surface_corner *to)
{
    return v3_dot(v3_normalize(from_eye(self, from)), v3_normalize(from_eye(self, to))) <
               WIDEST_EDGE &&
           number_edge(self, to, from) >= self->solid_count &&
           number_edge(self, from, to) >= self->solid_count;
}

static void paint(projection *self, const surface_corner *given)
{
    surface_corner corners[3] = {given[0], given[1], given[2]};
    double first = 0;
    for (int i = 0; i < 3; i++) {
        kerf_vec3 away = from_eye(self, &corners[i]);
        double angle = atan2(-away.z, away.x);
        first = i ? first : angle;
        angle = first + remainder(angle - first, 2 * PI);
        double row = HORIZON_ROW - ENGINE_FOCAL_LENGTH * away.y / fmax(hypot(away.x, away.z), 1);
        corners[i].uv[0] = (float)(angle / (2 * PI) * SKY_COLUMNS / self->sky->width);
        corners[i].uv[1] = (float)clamp(row / self->sky->height, -0.25, 1.25);
        corners[i].shade = 1;
    }
    surface_add(self->surfaces, self->sky, corners);
}

/* Bit i of `cuts` is the edge from corner i that this round has yet to halve. */
static void divide(projection *self, const surface_corner *corners, int cuts, int rounds_left)
{
    for (int i = 0, fresh = cuts == 0 && rounds_left-- > 0; fresh && i < 3; i++)
        cuts |= should_cut(self, &corners[i], &corners[(i + 1) % 3]) << i;
    if (cuts == 0) {
        paint(self, corners);
        return;
    }
    int edge = cuts & 1 ? 0 : cuts & 2 ? 1 : 2;
    surface_corner from = corners[edge], to = corners[(edge + 1) % 3],
                   apex = corners[(edge + 2) % 3];
    surface_corner middle = from;
    v3_store(middle.position, v3_scale(v3_add(v3_load(from.position), v3_load(to.position)), 0.5));
    divide(self, (surface_corner[]){from, middle, apex}, (cuts >> (edge + 2) % 3 & 1) << 2,
           rounds_left);
    divide(self, (surface_corner[]){middle, to, apex}, (cuts >> (edge + 1) % 3 & 1) << 1,
           rounds_left);
}

void shell_project_sky(const shell *self)
{
    surfaces *all = self->surfaces;
    projection state = {all, NULL, v3_to_y_up(self->eye), {all->owner->host, 6}};
    for (size_t s = 0; s < all->list.count; s++) {
        surface *each = &all->list.items[s];
        state.sky = each->layer == LAYER_SKY ? each : state.sky;
        for (size_t i = 0; each->layer == LAYER_SOLID && i < each->corners.count; i++)
            number_edge(&state, &each->corners.items[i],
                        &each->corners.items[i % 3 == 2 ? i - 2 : i + 1]);
    }
    state.solid_count = state.edges.count;
    if (state.sky) {
        surface whole = *state.sky;
        memset(&state.sky->corners, 0, sizeof state.sky->corners);
        for (size_t i = 0; i + 2 < whole.corners.count; i += 3)
            divide(&state, whole.corners.items + i, 0, DIVISIONS);
        ARRAY_FREE(all->owner->host, &whole.corners);
    }
    all->owner->failed |= state.edges.failed;
    welder_free(&state.edges);
}
