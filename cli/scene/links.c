#include "base/file.h"
#include "commands.h"
#include "common/arguments.h"
#include "graph.h"
#include "scene_file.h"

static const char HELP[] =
    "usage: kerf scene links IN [-o OUT.txt|.json|.dot|.svg] [OPTIONS]\n"
    "\n"
    "Shows the nodes of any scene file and how they link. With no option, prints a tree.\n"
    "\n"
    "  -o, --output OUT       write a tree, JSON, Graphviz or a figure, by the extension\n"
    "  --json                 print the nodes as JSON\n" SCENE_FILE_HELP "\n"
    "examples:\n"
    "  kerf scene links robot.niff\n"
    "  kerf scene links robot.glb -o robot.svg\n";

static graph_printer *printer_for(const arguments *line, const char *path)
{
    static const char *const endings[] = {".txt", ".json", ".dot", ".gv", ".svg", NULL};
    static graph_printer *const printers[] = {graph_print_tree, graph_print_json, graph_print_dot,
                                              graph_print_dot, graph_print_svg};
    return printers[arguments_output_ending(line, path, endings)];
}

static kerf_status save_graph(const graph *links, graph_printer *print, const char *path,
                              kerf_error *error)
{
    buffer text = {.host = links->host};
    print(links, &text);
    kerf_status status = text.failed ? FAIL_NO_MEMORY(error)
                                     : file_save(links->host, path, text.data, text.size, error);
    buffer_free(&text);
    return status;
}

int run_links(char **words)
{
    enum { JSON = FIRST_LONG_OPTION };
    static const option options[] = {
        {'o', "output", true}, {JSON, "json"}, SCENE_FILE_OPTIONS, {0}};
    arguments line = {"kerf scene links", HELP, options, words};
    const char *input = NULL, *output = NULL;
    bool json = false;
    scene_file_options loading = {0};
    for (int id; (id = arguments_next(&line)) != ARGUMENTS_END;) {
        if (id == ARGUMENT_OPERAND)
            argument_sole_operand(&line, &input);
        else if (id == JSON)
            json = true;
        else if (!scene_file_option(&line, id, &loading))
            output = line.value;
    }
    arguments_require(&line, input != NULL, "input file");
    scene_file_protect(&line, output, input, &loading);
    graph_printer *print = output ? printer_for(&line, output) : NULL;

    console terminal;
    console_open(&terminal);
    kerf_error error;
    kerf_scene *scene = NULL;
    graph links = {.host = &terminal.host};
    buffer text = {.host = &terminal.host};
    kerf_status status = scene_file_load(&terminal, input, &loading, &scene, &error);
    if (status == KERF_OK && !graph_build(&terminal.host, scene, &links))
        status = FAIL_NO_MEMORY(&error);
    if (status == KERF_OK && output) {
        console_will_write(&terminal, output);
        status = save_graph(&links, print, output, &error);
    }
    if (status == KERF_OK && (json || !output))
        (json ? graph_print_json : graph_print_tree)(&links, &text);
    graph_free(&links);
    kerf_scene_free(scene);
    return status == KERF_OK ? console_print(&terminal, &text) : console_fail(&terminal, &error);
}
