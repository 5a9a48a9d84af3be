#include "commands.h"
#include "common/arguments.h"
#include "scene_file.h"

static const char HELP[] =
    "usage: kerf scene check IN [OPTIONS]\n"
    "\n"
    "Lists the rules of NIFF that a scene breaks, and exits with 1 if there are any: a lit Mat\n"
    "with no Light, vertex colour under lighting, over 32 children, a name outside ASCII, an Obj\n"
    "linked twice, too many Lights or Texs. Other commands accept such a scene.\n"
    "\n" SCENE_FILE_HELP "\n"
    "examples:\n"
    "  kerf scene check robot.niff\n";

int run_check(char **words)
{
    static const option options[] = {SCENE_FILE_OPTIONS, {0}};
    arguments line = {"kerf scene check", HELP, options, words};
    const char *input = NULL;
    scene_file_options loading = {0};
    for (int id; (id = arguments_next(&line)) != ARGUMENTS_END;)
        if (!scene_file_option(&line, id, &loading))
            argument_sole_operand(&line, &input);
    arguments_require(&line, input != NULL, "input file");

    console terminal;
    console_open(&terminal);
    kerf_error error;
    kerf_scene *scene = NULL;
    kerf_status status = scene_file_load(&terminal, input, &loading, &scene, &error);
    uint32_t earlier_warnings = terminal.warning_count;
    if (status == KERF_OK)
        status = kerf_scene_validate(scene, KERF_VALIDATE_WARN, &error);
    if (status == KERF_OK && terminal.warning_count > earlier_warnings)
        status = FAIL(&error, KERF_ERROR_BAD_INPUT, "the scene breaks the rules above");
    kerf_scene_free(scene);
    return status == KERF_OK ? EXIT_DONE : console_fail(&terminal, &error);
}
