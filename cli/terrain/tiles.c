#include "base/text.h"
#include "commands.h"
#include "common/console.h"
#include "dem_arguments.h"

#include <kerf/tiles.h>

#include <inttypes.h>
#include <stdlib.h>

static const char HELP[] =
    "Cuts elevation data into tiles that CesiumJS streams. Run it again to resume.\n"
    "\n"
    "usage: kerf terrain tiles DEM... -o DIR [OPTIONS]\n"
    "\n"
    "  -o, --output DIR   the folder; any static web host can serve it\n"
    "  --format NAME      quantized-mesh (default) or 3d-tiles\n"
    "  --max-zoom Z       the deepest level, up to 24 (default: from the data's cell size)\n"
    "  --geoid GRID       add this grid's heights, to go from sea level to the ellipsoid\n"
    "  --gzip             compress the tiles; the host must then send Content-Encoding: gzip\n"
    "  --shard I/N        do share I, from 1, of N; shards may run at once into one folder\n"
    "  --overwrite        first remove any tiles that the folder holds\n"
    "  --nodata VALUE     a stored value that means a void, besides the file's own\n"
    "  --fill HEIGHT      the height where there is no data (default: 0, or nothing at all\n"
    "                     in 3D Tiles). Holes inside the data are always filled\n"
    "  --z-scale FACTOR   multiply the heights\n"
    "  -j, --jobs N       threads; the tiles are the same (default: one a core)\n"
    "  --json             print the counts as JSON\n"
    "\n"
    "examples:\n"
    "  kerf terrain tiles srtm/*.hgt -o tiles --geoid /usr/share/proj/egm96_15.gtx\n"
    "  kerf terrain tiles lidar.tif -o tileset --format 3d-tiles\n"
    "  kerf terrain tiles world/*.tif -o /shared/tiles --shard 17/200\n";

enum {
    OPTION_FORMAT = FIRST_OWN_OPTION,
    OPTION_MAX_ZOOM,
    OPTION_GEOID,
    OPTION_GZIP,
    OPTION_SHARD,
    OPTION_OVERWRITE,
    OPTION_JSON,
};

typedef struct tiles_command {
    dem_arguments input;
    kerf_tiles_options options;
    const char *output, *geoid;
    bool json;
} tiles_command;

static void read_shard(const arguments *line, kerf_tiles_options *options)
{
    char *end;
    long long shard = strtoll(line->value, &end, 10);
    long long count = *end == '/' ? strtoll(end + 1, &end, 10) : 0;
    if (*end || shard < 1 || shard > count || count > INT32_MAX)
        usage_error(line, "--shard takes I/N, with I from 1 to N, such as 1/4");
    options->shard = (uint32_t)shard;
    options->shard_count = (uint32_t)count;
}

static tiles_command read_command(char **words, kerf_host *host)
{
    static const option options[] = {
        {'o', "output", true},
        {'j', "jobs", true},
        {OPTION_FORMAT, "format", true},
        {OPTION_MAX_ZOOM, "max-zoom", true},
        {OPTION_GEOID, "geoid", true},
        {OPTION_GZIP, "gzip", false},
        {OPTION_SHARD, "shard", true},
        {OPTION_OVERWRITE, "overwrite", false},
        {OPTION_JSON, "json", false},
        DEM_OPTIONS,
        {0},
    };
    static const char *const formats[] = {"quantized-mesh", "3d-tiles", NULL};
    arguments line = {"kerf terrain tiles", HELP, options, words};
    tiles_command command = {.options = {sizeof command.options}};
    for (int id; (id = arguments_next(&line)) != ARGUMENTS_END;) {
        switch (id) {
        case 'o': command.output = line.value; break;
        case 'j': host->thread_count = argument_threads(&line); break;
        case OPTION_FORMAT: command.options.format = argument_choice(&line, formats); break;
        case OPTION_MAX_ZOOM:
            command.options.has_max_zoom = true;
            command.options.max_zoom = (uint32_t)argument_integer(&line, 0, KERF_TILES_MAX_ZOOM);
            break;
        case OPTION_GEOID: command.geoid = line.value; break;
        case OPTION_GZIP: command.options.gzip = true; break;
        case OPTION_SHARD: read_shard(&line, &command.options); break;
        case OPTION_OVERWRITE: command.options.overwrite = true; break;
        case OPTION_JSON: command.json = true; break;
        default: dem_arguments_take(&command.input, &line, id);
        }
    }
    if (command.input.path_count == 0)
        usage_error(&line, "name an elevation file");
    if (!command.output)
        usage_error(&line, "give -o a folder for the tiles");
    command.input.options.refuse_mixed_units = true;
    return command;
}

static void put_summary(buffer *out, const tiles_command *command, kerf_tiles_summary done)
{
    if (command->json) {
        buffer_printf(out,
                      "{\"tiles\":%" PRIu64 ",\"written\":%" PRIu64 ",\"kept\":%" PRIu64
                      ",\"bytes\":%" PRIu64 ",\"min_zoom\":%" PRIu32 ",\"max_zoom\":%" PRIu32 "}\n",
                      done.job_tiles, done.written, done.kept, done.bytes, done.min_zoom,
                      done.max_zoom);
        return;
    }
    text_put_printable(out, command->output);
    buffer_printf(
        out, ": wrote %" PRIu64 " of %" PRIu64 " tiles (%.1f MB), zoom %" PRIu32 " to %" PRIu32,
        done.written, done.job_tiles, (double)done.bytes / 1e6, done.min_zoom, done.max_zoom);
    if (done.kept)
        buffer_printf(out, "; %" PRIu64 " were there already", done.kept);
    buffer_u8(out, '\n');
}

int run_tiles(char **words)
{
    console terminal;
    console_open(&terminal);
    terminal.activity = "tiling";
    const kerf_host *host = &terminal.host;
    tiles_command command = read_command(words, &terminal.host);

    kerf_error error;
    kerf_dem *dem;
    kerf_tiles_summary done;
    kerf_status status = dem_arguments_open(&command.input, host, &dem, &error);
    if (status == KERF_OK && command.geoid)
        status = kerf_dem_open(host, &command.geoid, 1, NULL, &command.options.geoid, &error);
    console_cancel_on_interrupt();
    if (status == KERF_OK)
        status = kerf_tiles_write(host, dem, command.output, &command.options, &done, &error);
    kerf_dem_close(command.options.geoid);
    kerf_dem_close(dem);
    if (status == KERF_ERROR_CANCELLED)
        error_set(&error, status, "stopped; the same command resumes");
    if (status != KERF_OK)
        return console_fail(&terminal, &error);
    buffer summary = {.host = host};
    put_summary(&summary, &command, done);
    return console_print(&terminal, &summary);
}
