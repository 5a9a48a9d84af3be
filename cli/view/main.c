#include "base/file.h"
#include "base/text.h"
#include "common/console.h"
#include "common/point_argument.h"
#include "scene_file.h"

#include <kerf/view.h>

#include <stdlib.h>

/* clang-format off */
static const char HELP[] =
    "usage: kerf view FILE [OPTIONS]\n"
    "\n"
    "Draws a terrain store, a scene (NIFF, glTF, OBJ, FBX and more) or a Doom map, in a window or\n"
    "as a picture.\n"
    "\n"
    "  --shot OUT.png         draw one picture and stop; it needs no display\n"
    "  --size WxH             in pixels, up to 8192 a side (default: 1280x720)\n"
    "  --eye X,Y,Z            where to look from (default: where the whole is in sight)\n"
    "  --at X,Y,Z             the point in the middle of the picture\n"
    "  --wireframe            draw the triangles' edges\n"
    "\n"
    "for a terrain:\n"
    "  --pixels P             the greatest error on the screen (default: 2)\n"
    "  --show-tiers           colour the chunks by tier\n"
    "\n"
    "for a scene or a map:\n"
    "  --time SECONDS         the moment of the animation (default: 0)\n"
    "  --colls                outline the Colls\n"
    "  --whole                take in the whole, though the scene has a camera\n"
    SCENE_FILE_HELP
    "\n"
    "keys over a terrain:\n"
    "  W A S D, right drag    fly, faster with Shift\n"
    "  Q E, wheel             sink and climb; move in and out\n"
    "  drag, arrows           look round\n"
    "  + -                    more or less detail\n"
    "  F T M                  wireframe, tiers, morphing\n"
    "  Space                  freeze the selection\n"
    "  R, Escape              start again; close\n"
    "\n"
    "keys in a scene:\n"
    "  drag, arrows           circle\n"
    "  right drag, wheel      slide; zoom\n"
    "  W A S D Q E            move\n"
    "  Space , .              pause; one frame back or on\n"
    "  V                      the next camera\n"
    "  F C                    wireframe, Colls\n"
    "  R, Escape              start again; close\n"
    "\n"
    "examples:\n"
    "  kerf view robot.niff --colls\n"
    "  kerf view freedoom2.wad --map MAP01 --shot start.png\n"
    "  kerf view earth.kerf\n"
    "  kerf view helens.kerf --eye 0,9000,3500 --at 0,0,1800 --shot crater.png\n";
/* clang-format on */

enum {
    OPTION_SHOT = FIRST_LONG_OPTION,
    OPTION_SIZE,
    OPTION_EYE,
    OPTION_AT,
    OPTION_WIREFRAME,
    OPTION_PIXELS,
    OPTION_SHOW_TIERS,
    OPTION_TIME,
    OPTION_COLLS,
    OPTION_WHOLE,
};
enum { LARGEST_SIDE = 8192 };

typedef struct view_command {
    const char *input, *shot;
    kerf_view_options options;
    scene_file_options loading;
} view_command;

static void read_size(const arguments *line, kerf_view_options *options)
{
    char *end;
    long width = strtol(line->value, &end, 10),
         height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || MIN(width, height) < 1 || MAX(width, height) > LARGEST_SIDE)
        usage_error(line, "--size takes a width and a height up to %d, such as 1920x1080",
                    LARGEST_SIDE);
    options->width = (uint32_t)width;
    options->height = (uint32_t)height;
}

static view_command read_command(char **words)
{
    static const option table[] = {
        {OPTION_SHOT, "shot", true},
        {OPTION_SIZE, "size", true},
        {OPTION_EYE, "eye", true},
        {OPTION_AT, "at", true},
        {OPTION_WIREFRAME, "wireframe", false},
        {OPTION_PIXELS, "pixels", true},
        {OPTION_SHOW_TIERS, "show-tiers", false},
        {OPTION_TIME, "time", true},
        {OPTION_COLLS, "colls", false},
        {OPTION_WHOLE, "whole", false},
        SCENE_FILE_OPTIONS,
        {0},
    };
    arguments line = {"kerf view", HELP, table, words};
    view_command command = {.options = {sizeof command.options}};
    kerf_view_options *options = &command.options;
    for (int id; (id = arguments_next(&line)) != ARGUMENTS_END;) {
        switch (id) {
        case OPTION_SHOT: command.shot = line.value; break;
        case OPTION_SIZE: read_size(&line, options); break;
        case OPTION_EYE: options->eye = argument_point(&line); break;
        case OPTION_AT: options->at = argument_point(&line); break;
        case OPTION_WIREFRAME: options->wireframe = true; break;
        case OPTION_PIXELS: options->pixels = argument_positive(&line, false); break;
        case OPTION_SHOW_TIERS: options->show_tiers = true; break;
        case OPTION_TIME: options->seconds = argument_positive(&line, true); break;
        case OPTION_COLLS: options->colls = true; break;
        case OPTION_WHOLE: options->whole = true; break;
        case ARGUMENT_OPERAND: argument_sole_operand(&line, &command.input); break;
        default: scene_file_option(&line, id, &command.loading);
        }
        if (id == OPTION_PIXELS || id == OPTION_SHOW_TIERS)
            scene_file_restrict(&line, &command.loading, INPUT_TERRAIN);
        if (id == OPTION_TIME || id == OPTION_COLLS || id == OPTION_WHOLE)
            scene_file_restrict(&line, &command.loading, ~(unsigned)INPUT_TERRAIN);
        options->has_eye |= id == OPTION_EYE;
        options->has_at |= id == OPTION_AT;
    }
    arguments_require(&line, command.input, "input file");
    if (command.shot)
        arguments_output_ending(&line, command.shot, (const char *const[]){".png", NULL});
    scene_file_protect(&line, command.shot, command.input, &command.loading);
    options->title = command.input;
    return command;
}

static kerf_status view_store(const kerf_host *host, const view_command *command, kerf_bytes *png,
                              kerf_error *error)
{
    kerf_terrain *terrain;
    TRY(kerf_terrain_open(host, command->input, &terrain, error));
    kerf_status status = kerf_view_terrain(host, terrain, &command->options, png, error);
    kerf_terrain_close(terrain);
    return status;
}

/* Closes `file`. */
static kerf_status view_scene(console *terminal, const view_command *command, input_file *file,
                              kerf_bytes *png, kerf_error *error)
{
    kerf_scene *scene;
    kerf_status status =
        scene_file_read(terminal, command->input, file->bytes, &command->loading, &scene, error);
    input_file_close(file);
    TRY(status);
    status = kerf_view_scene(&terminal->host, scene, &command->options, png, error);
    kerf_scene_free(scene);
    return status;
}

static bool is_named_as_elevation(const char *path)
{
    static const char *const endings[] = {".tif", ".tiff", ".hgt", ".hgt.gz",
                                          ".asc", ".dem",  ".vrt"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with_caseless(path, endings[i]))
            return true;
    return false;
}

static kerf_status view(console *terminal, view_command *command, kerf_bytes *png,
                        kerf_error *error)
{
    input_file file;
    TRY(scene_file_open(terminal, command->input, &command->loading, &file, error));
    if (command->loading.kind == INPUT_TERRAIN) {
        input_file_close(&file);
        terminal->subject = NULL; /* A store's errors name it. */
        return view_store(&terminal->host, command, png, error);
    }
    kerf_status status = view_scene(terminal, command, &file, png, error);
    if (status == KERF_ERROR_BAD_INPUT && is_named_as_elevation(command->input))
        return FAIL(error, status,
                    "it is nothing that kerf can view; for elevation data, make a store with 'kerf "
                    "terrain build'");
    return status;
}

int main(int count, char **words)
{
    view_command command = read_command(words + (count > 0));
    console terminal;
    console_open(&terminal);
    terminal.host.progress = NULL;
    kerf_error error;
    kerf_bytes png = {0};
    if (command.shot)
        console_will_write(&terminal, command.shot);
    kerf_status status = view(&terminal, &command, command.shot ? &png : NULL, &error);
    if (status == KERF_OK && command.shot)
        status = file_save(&terminal.host, command.shot, png.data, png.size, &error);
    kerf_bytes_free(&terminal.host, &png);
    return status == KERF_OK ? EXIT_DONE : console_fail(&terminal, &error);
}
