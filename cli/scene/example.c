#include "commands.h"
#include "common/arguments.h"
#include "scene_file.h"

static const char HELP[] =
    "usage: kerf scene example -o OUT.niff|.glb|.gltf|.obj\n"
    "\n"
    "Writes the NIFF manual's own case: one lit, smooth-shaded, textured sphere of radius 1 at\n"
    "the origin, with a static Anim, a sphere Coll, a Light and no Part.\n"
    "\n"
    "  -o, --output OUT  the file to write; its extension chooses the format\n"
    "\n"
    "examples:\n"
    "  kerf scene example -o sphere.niff\n";

int run_example(char **words)
{
    static const option options[] = {{'o', "output", true}, {0}};
    arguments line = {"kerf scene example", HELP, options, words};
    const char *output = NULL;
    for (int id; (id = arguments_next(&line)) != ARGUMENTS_END;) {
        if (id == ARGUMENT_OPERAND)
            usage_error(&line, "it reads no file; name the output with -o");
        output = line.value;
    }
    scene_file_require_output(&line, output);

    console terminal;
    console_open(&terminal);
    kerf_error error;
    kerf_scene *scene;
    kerf_status status = kerf_scene_example(&terminal.host, &scene, &error);
    if (status == KERF_OK)
        status = scene_file_save(&terminal, output, NULL, scene, &error);
    kerf_scene_free(scene);
    return status == KERF_OK ? EXIT_DONE : console_fail(&terminal, &error);
}
