#include "commands.h"
#include "common/arguments.h"
#include "sibling.h"

static const char HELP[] =
    "kerf turns world geometry into the trees that engines draw and collide with.\n"
    "\n"
    "usage: kerf COMMAND [ARGUMENTS]\n"
    "\n"
    "  check     judge the nodes of Doom maps, whoever built them\n"
    "  terrain   build, query and tile level-of-detail terrain\n"
    "  scene     convert, list and hit-test NIFF and glTF scenes\n"
    "  view      draw a terrain, a scene or a Doom map\n"
    "\n"
    "'kerf COMMAND --help' describes each; 'kerf --version' gives the version.\n";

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

int main(int count, char **words)
{
    static const subcommand commands[] = {
        {"check", run_check},
        {"terrain", run_terrain},
        {"scene", run_scene},
        {"view", run_view},
        {0},
    };
    arguments line = {.command = "kerf", .help = HELP, .rest = words + (count > 0)};
    return subcommand_run(&line, commands);
}
