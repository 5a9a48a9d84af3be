/* `kerf check`. */
#include "base/file.h"
#include "base/text.h"
#include "check_report.h"
#include "commands.h"
#include "common/console.h"
#include "map_arguments.h"

static const char HELP[] =
    "usage: kerf check IN [OPTIONS]\n"
    "\n"
    "Judges the nodes, blockmap and reject table of the maps in a WAD or pk3, whoever built them.\n"
    "\n"
    "Exits with 1 if there is a fault. A passed limit of the original engine, and what may be a\n"
    "deliberate effect, are warnings.\n"
    "\n"
    "  --map NAME          only this map; may be repeated\n"
    "  --limits            also look round from every reachable spot as the original renderer\n"
    "                      would, and report where its visplanes and other tables overflow\n"
    "  --spacing N         map units between the spots of --limits, which it implies (default: "
    "32)\n"
    "  --all               list every finding, not only the first five of each kind in a map\n"
    "  -j, --threads N     never changes the output (default: one a core)\n"
    "  --json              print every finding as JSON\n"
    "\n"
    "examples:\n"
    "  kerf check castle.wad\n"
    "  kerf check castle.wad --map MAP07 --limits\n";

enum { MAP = FIRST_LONG_OPTION, LIMITS, SPACING, ALL, JSON };

static const option OPTIONS[] = {
    {'j', "threads", true},
    {MAP, "map", true},
    {LIMITS, "limits", false},
    {SPACING, "spacing", true},
    {ALL, "all", false},
    {JSON, "json", false},
    {0},
};

typedef struct request {
    const char *path;
    ARRAY(const char *) maps;
    kerf_check_options options;
    bool all, json;
} request;

static kerf_status read_request(char **words, console *terminal, request *asked, kerf_error *error)
{
    arguments line = {.command = "kerf check", .help = HELP, .options = OPTIONS, .rest = words};
    for (int id; (id = arguments_next(&line)) != ARGUMENTS_END;) {
        if (id == ARGUMENT_OPERAND)
            argument_sole_operand(&line, &asked->path);
        else if (id == MAP && !ARRAY_PUSH(&terminal->host, &asked->maps, line.value))
            return FAIL_NO_MEMORY(error);
        else if (id == SPACING)
            asked->options.spacing = argument_spacing(&line);
        else if (id == 'j')
            terminal->host.thread_count = argument_threads(&line);
        asked->options.limits |= id == LIMITS || id == SPACING;
        asked->all |= id == ALL;
        asked->json |= id == JSON;
    }
    arguments_require(&line, asked->path, "input file");
    asked->options.maps = asked->maps.items;
    asked->options.map_count = asked->maps.count;
    return KERF_OK;
}

static int print_report(console *terminal, const kerf_check_report *report, const request *asked)
{
    buffer out = {.host = &terminal->host};
    if (asked->json)
        check_report_json(&out, report);
    else
        check_report_text(&out, report, asked->options.limits, asked->all);
    int code = console_print(terminal, &out);
    if (code != EXIT_DONE || report->fault_count == 0)
        return code;
    kerf_error error;
    error_set(&error, KERF_ERROR_BAD_INPUT, "found %zu fault%s", report->fault_count,
              plural(report->fault_count));
    return console_fail(terminal, &error);
}

int run_check(char **words)
{
    console terminal;
    console_open(&terminal);
    terminal.activity = "checking";
    console_cancel_on_interrupt();
    request asked = {.options.struct_size = sizeof asked.options};
    input_file file = {0};
    kerf_check_report *report = NULL;
    kerf_error error;
    kerf_status status = read_request(words, &terminal, &asked, &error);
    if (status == KERF_OK)
        status = input_file_open(&terminal.host, asked.path, LARGEST_MAP_FILE, &file, &error);
    if (status == KERF_OK) {
        terminal.subject = asked.path;
        kerf_check(&terminal.host, file.bytes.data, file.bytes.size, &asked.options, &report,
                   &error);
    }
    int code = report ? print_report(&terminal, report, &asked) : console_fail(&terminal, &error);
    kerf_check_free(report);
    input_file_close(&file);
    ARRAY_FREE(&terminal.host, &asked.maps);
    return code;
}
