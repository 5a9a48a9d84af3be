/* Builds a tree from plain segments, and asks it each of the four questions. */
#include <kerf/query.h>
#include <stdio.h>

static bool print_subsector(void *user, uint32_t subsector)
{
    return fprintf(user, " %u", (unsigned)subsector) > 0;
}

int main(void)
{
    /* An L-shaped room. The walls run clockwise, so the floor is on their right. */
    static const kerf_point corners[] = {{0, 0}, {0, 90}, {30, 90}, {30, 30}, {80, 30}, {80, 0}};
    kerf_line walls[6];
    for (uint32_t i = 0; i < 6; i++)
        walls[i] = (kerf_line){.vertex = {i, (i + 1) % 6}, .sector = {0, KERF_NONE}};
    kerf_plan plan = {.vertices = corners, .lines = walls, .vertex_count = 6, .line_count = 6};

    kerf_point eye = {10, 70};
    kerf_walk walk = {sizeof walk, .eye = eye, .user = stdout, .visit = print_subsector};
    kerf_ray ray = {sizeof ray, .origin = eye, .direction = {4, -3}};
    kerf_bsp *tree = NULL;
    kerf_polygon *polygons = NULL;
    kerf_ray_hit hit;
    kerf_error error;

    printf("front to back:");
    bool ok = kerf_bsp_build(NULL, &plan, NULL, &tree, &error) == KERF_OK &&
              kerf_bsp_walk(NULL, tree, &walk, &error) == KERF_OK &&
              kerf_bsp_cast(NULL, tree, &ray, &hit, &error) == KERF_OK &&
              kerf_bsp_polygons(NULL, tree, &polygons, &error) == KERF_OK;
    if (ok) {
        uint32_t here = kerf_bsp_locate(tree, eye);
        printf("\nthe eye is in subsector %u:", (unsigned)here);
        for (uint32_t i = 0; i < polygons[here].corner_count; i++)
            printf(" (%g, %g)", polygons[here].corners[i].x, polygons[here].corners[i].y);
        if (hit.seg != KERF_NONE)
            printf("\nthe ray meets wall %u at (%g, %g), %g away",
                   (unsigned)tree->segs[hit.seg].line, hit.point.x, hit.point.y, hit.distance);
        printf("\n");
    } else {
        fprintf(stderr, "error: %s\n", error.message);
    }
    kerf_polygons_free(NULL, polygons);
    kerf_bsp_free(tree);
    return !ok;
}
