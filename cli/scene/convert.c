#include "commands.h"
#include "common/point_argument.h"
#include "scene_file.h"

static const char HELP[] =
    "usage: kerf scene convert IN -o OUT.niff|.glb|.gltf|.obj [OPTIONS]\n"
    "\n"
    "Turns a scene of one format into another, and reports what is approximated or dropped.\n"
    "\n"
    "IN is NIFF, glTF, OBJ, FBX, COLLADA or anything else that Assimp reads, a Doom WAD or a\n"
    "terrain store. It is recognised by its content.\n"
    "\n"
    "  -o, --output OUT       the file to write; its extension chooses the format\n"
    "  --scale FACTOR         multiply every length (default: 1)\n"
    "  --shrink-textures      halve each texture until it fits the console's 4 KB\n"
    "  --quantize COLOURS     give each texture a palette of 16 or 256 colours\n"
    "  --no-extras            neither write nor read NIFF's data in glTF's extras\n" SCENE_FILE_HELP
    "\n"
    "for a terrain store:\n"
    "  --eye X,Y,Z            where the terrain is seen from\n"
    "  --at X,Y,Z             the point of the terrain that is looked at\n"
    "  --pixels P             the terrain's greatest error on the screen (default: 2)\n"
    "  --no-cull              also keep the terrain that is out of sight\n"
    "\n"
    "An object becomes a Coll if its name has the word 'coll', as in 'Floor-coll' or\n"
    "'Hull.coll.box.only', or if it has a custom property 'coll', such as 'sphere'. The kinds are\n"
    "terrain (the default), sphere, box, cylinder, circle and point; 'only' hides the mesh.\n"
    "\n"
    "examples:\n"
    "  kerf scene convert old.niff -o old.glb\n"
    "  kerf scene convert level.glb -o level.niff --scale 10 --shrink-textures --quantize 16\n"
    "  kerf scene convert castle.wad --map MAP01 --iwad freedoom2.wad -o castle.glb\n"
    "  kerf scene convert hills.kerf --eye 0,-3000,2500 --at 0,0,900 -o hills.niff\n";

typedef struct request {
    const char *input, *output;
    double scale;
    scene_file_options file;
    kerf_fit_options fit;
    kerf_terrain_camera view;
    bool has_eye, has_at;
} request;

static request read_request(char **words)
{
    enum { SCALE = FIRST_LONG_OPTION, SHRINK, QUANTIZE, NO_EXTRAS, EYE, AT, PIXELS, NO_CULL };
    static const option options[] = {{'o', "output", true},
                                     {SCALE, "scale", true},
                                     {SHRINK, "shrink-textures", false},
                                     {QUANTIZE, "quantize", true},
                                     {QUANTIZE, "quantise", true},
                                     {NO_EXTRAS, "no-extras", false},
                                     {EYE, "eye", true},
                                     {AT, "at", true},
                                     {PIXELS, "pixels", true},
                                     {NO_CULL, "no-cull", false},
                                     SCENE_FILE_OPTIONS,
                                     {0}};
    static const char *const palettes[] = {"16", "256", NULL};
    arguments line = {"kerf scene convert", HELP, options, words};
    request asked = {.scale = 1,
                     .file = {.takes_view = true},
                     .fit = {sizeof asked.fit},
                     .view = {sizeof asked.view}};
    for (int id; (id = arguments_next(&line)) != ARGUMENTS_END;) {
        switch (id) {
        case ARGUMENT_OPERAND: argument_sole_operand(&line, &asked.input); break;
        case 'o': asked.output = line.value; break;
        case SCALE: asked.scale = argument_positive(&line, false); break;
        case SHRINK: asked.fit.shrink_textures = true; break;
        case QUANTIZE: asked.fit.colors = argument_choice(&line, palettes) ? 256 : 16; break;
        case NO_EXTRAS: asked.file.no_extras = true; break;
        case EYE: asked.view.eye = argument_point(&line), asked.has_eye = true; break;
        case AT: asked.view.at = argument_point(&line), asked.has_at = true; break;
        case PIXELS: asked.view.pixels = argument_positive(&line, false); break;
        case NO_CULL: asked.view.no_cull = true; break;
        default: scene_file_option(&line, id, &asked.file);
        }
        if (id == EYE || id == AT || id == PIXELS || id == NO_CULL)
            scene_file_restrict(&line, &asked.file, INPUT_TERRAIN);
    }
    arguments_require(&line, asked.input != NULL, "input file");
    scene_file_require_output(&line, asked.output);
    scene_file_protect(&line, asked.output, asked.input, &asked.file);
    if (asked.has_eye != asked.has_at)
        usage_error(&line, "--eye and --at go together");
    return asked;
}

static kerf_status convert(console *terminal, request *asked, kerf_scene **scene, kerf_error *error)
{
    asked->file.view = asked->has_eye ? &asked->view : NULL;
    TRY(scene_file_load(terminal, asked->input, &asked->file, scene, error));
    kerf_scene_format format = kerf_scene_format_of(asked->output);
    if (asked->file.no_extras && asked->file.kind != INPUT_GLTF && format != KERF_SCENE_GLB &&
        format != KERF_SCENE_GLTF)
        host_report(&terminal->host, KERF_WARNING,
                    "--no-extras is ignored, as neither the input nor the output is glTF");
    if (asked->scale != 1)
        TRY(kerf_scene_scale(*scene, asked->scale, error));
    /* NIFF to NIFF keeps every byte, even of a file that breaks the rules. */
    asked->fit.obey_rules = format == KERF_SCENE_NIFF && asked->file.kind != INPUT_NIFF;
    TRY(kerf_scene_fit(*scene, &asked->fit, error));
    return scene_file_save(terminal, asked->output, &asked->file, *scene, error);
}

int run_convert(char **words)
{
    request asked = read_request(words);
    console terminal;
    console_open(&terminal);
    kerf_error error;
    kerf_scene *scene;
    kerf_status status = convert(&terminal, &asked, &scene, &error);
    kerf_scene_free(scene);
    return status == KERF_OK ? EXIT_DONE : console_fail(&terminal, &error);
}
