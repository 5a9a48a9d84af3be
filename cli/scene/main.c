#include "commands.h"
#include "common/arguments.h"

static const char HELP[] = "usage: kerf scene COMMAND [ARGUMENTS]\n"
                           "\n"
                           "Works on scenes: NIFF, glTF, OBJ, and what Assimp reads.\n"
                           "\n"
                           "  example   write a lit, textured sphere\n"
                           "  convert   turn one format into another\n"
                           "  links     show how a scene's nodes link\n"
                           "  check     hold a scene to NIFF's rules\n"
                           "  hit       test a ray or a sphere against a scene's Colls\n"
                           "\n"
                           "examples:\n"
                           "  kerf scene example -o sphere.niff\n"
                           "  kerf scene convert sphere.niff -o sphere.glb\n"
                           "  kerf view sphere.niff\n"
                           "\n"
                           "'kerf scene COMMAND --help' describes each.\n";

int main(int count, char **words)
{
    static const subcommand commands[] = {
        {"example", run_example}, {"convert", run_convert}, {"links", run_links},
        {"check", run_check},     {"hit", run_hit},         {0},
    };
    arguments line = {.command = "kerf scene", .help = HELP, .rest = words + (count > 0)};
    return subcommand_run(&line, commands);
}
