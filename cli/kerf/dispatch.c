/* Which command a command line asks for. */
#include "base/file.h"
#include "commands.h"
#include "common/arguments.h"
#include "sibling.h"

#include <string.h>

static const char HELP[] =
    "usage: kerf COMMAND [ARGUMENTS]\n"
    "\n"
    "kerf turns world geometry into the trees that engines draw and collide with.\n"
    "\n"
    "  nodes     build the nodes, blockmap and reject table of Doom maps\n"
    "  check     judge the nodes of Doom maps, whoever built them\n"
    "  explain   show a map's tree as text, a figure or a page, and pick its partitions\n"
    "  terrain   build, query and tile level-of-detail terrain\n"
    "  scene     convert, list and hit-test NIFF and glTF scenes\n"
    "  view      draw a terrain, a scene or a Doom map\n"
    "\n"
    "'kerf COMMAND --help' describes each; 'kerf --version' gives the version.\n"
    "A command line with no command that names an output is read as ZDBSP's, for editors;\n"
    "'kerf -o x --help' lists those options.\n"
    "\n"
    "examples:\n"
    "  kerf nodes castle.wad              rebuild every map in place\n"
    "  kerf -X -o built.wad castle.wad    the same job as 'zdbsp -X'\n";

static int run_terrain(char **words)
{
    return sibling_run("terrain", words);
}

static int run_scene(char **words)
{
    return sibling_run("scene", words);
}

static int run_view(char **words)
{
    return sibling_run("view", words);
}

int run_kerf(int count, char **words)
{
    static const subcommand commands[] = {
        {"nodes", run_nodes},
        {"check", run_check},
        {"explain", run_explain},
        {"terrain", run_terrain},
        {"scene", run_scene},
        {"view", run_view},
        {0},
    };
    arguments line = {.command = "kerf", .help = HELP, .rest = words + (count > 0)};
    const subcommand *named = commands;
    while (named->name && *line.rest && strcmp(named->name, *line.rest) != 0)
        named++;
    if (!named->name && is_zdbsp_line(line.rest))
        return run_as_zdbsp(line.rest);
    if (!named->name && strchr(*line.rest, '.') && file_exists(*line.rest))
        usage_error(&line, "no command was given; to build that file's nodes, run: kerf nodes %s",
                    *line.rest);
    if (!named->name && line.rest[0][0] == '-' && !arguments_is_question(*line.rest))
        usage_error(&line,
                    "a command must come before '%s'; or, for ZDBSP's command line, name an output "
                    "with -o",
                    *line.rest);
    return subcommand_run(&line, commands);
}
