#include "base/json.h"
#include "commands.h"
#include "common/console.h"
#include "common/point_argument.h"

#include <kerf/terrain.h>

#include <inttypes.h>

static const char HELP[] =
    "usage: kerf terrain trace STORE --player X,Y,Z [OPTIONS]\n"
    "\n"
    "Finds the player's leaf: at each tier, four distance checks, then into the child whose\n"
    "centre is nearest.\n"
    "\n"
    "  --player X,Y,Z   metres from the middle of a flat terrain, or a planet's centre\n"
    "  --exact          find the leaf whose centre is nearest, which the descent can miss\n"
    "  --json           print the leaf and the number of checks as JSON\n"
    "\n"
    "examples:\n"
    "  kerf terrain trace sphere.kerf --player 0,0,109.447815\n"
    "  kerf terrain trace helens.kerf --player -1200,300,2000 --exact --json\n";

enum { OPTION_PLAYER = FIRST_LONG_OPTION, OPTION_EXACT, OPTION_JSON };

typedef struct trace_command {
    const char *store;
    kerf_vec3 player;
    bool has_player, exact, json;
} trace_command;

static trace_command read_command(char **words)
{
    static const option options[] = {
        {OPTION_PLAYER, "player", true},
        {OPTION_EXACT, "exact", false},
        {OPTION_JSON, "json", false},
        {0},
    };
    arguments line = {"kerf terrain trace", HELP, options, words};
    trace_command command = {0};
    for (int id; (id = arguments_next(&line)) != ARGUMENTS_END;) {
        switch (id) {
        case OPTION_PLAYER:
            command.player = argument_point(&line);
            command.has_player = true;
            break;
        case OPTION_EXACT: command.exact = true; break;
        case OPTION_JSON: command.json = true; break;
        default: argument_sole_operand(&line, &command.store);
        }
    }
    arguments_require(&line, command.store, "input file");
    arguments_require(&line, command.has_player, "--player");
    return command;
}

static void put_steps(buffer *out, const kerf_terrain *terrain, const kerf_terrain_path *path,
                      kerf_vec3 player)
{
    buffer_text(out, "START\n");
    for (uint32_t i = 0; i + 1 < path->count; i++) {
        const kerf_terrain_node *node = kerf_terrain_node_at(terrain, path->nodes[i]);
        buffer_printf(out, "Subdividing Node ID: %" PRIu32 " At Tier: %" PRIu32 "\n",
                      (node->x & 1) + 2 * (node->y & 1), node->tier);
        buffer_printf(out, "Player Position: %f %f %f\n", player.x, player.y, player.z);
        buffer_printf(out, "Node Center Point: %f %f %f\n", node->center.x, node->center.y,
                      node->center.z);
    }
    buffer_text(out, "END\n");
}

static void put_json(buffer *out, const kerf_terrain *terrain, const kerf_terrain_path *path)
{
    const kerf_terrain_node *leaf = kerf_terrain_node_at(terrain, path->nodes[path->count - 1]);
    double center[] = {leaf->center.x, leaf->center.y, leaf->center.z};
    json_open_object(out, NULL);
    json_open_object(out, "leaf");
    json_unsigned(out, "tier", leaf->tier);
    json_unsigned(out, "x", leaf->x);
    json_unsigned(out, "y", leaf->y);
    json_numbers(out, "center", center, COUNT_OF(center));
    json_close_object(out);
    json_unsigned(out, "checks", path->checks);
    json_close_document(out);
}

int run_trace(char **words)
{
    trace_command command = read_command(words);
    console terminal;
    console_open(&terminal);
    kerf_error error;
    kerf_terrain *terrain;
    if (kerf_terrain_open(&terminal.host, command.store, &terrain, &error) != KERF_OK)
        return console_fail(&terminal, &error);
    kerf_terrain_path path;
    kerf_terrain_trace(terrain, command.player, command.exact, &path);
    buffer out = {.host = &terminal.host};
    if (command.json)
        put_json(&out, terrain, &path);
    else
        put_steps(&out, terrain, &path, command.player);
    kerf_terrain_close(terrain);
    return console_print(&terminal, &out);
}
