/* Telling the words of a command line apart. */
#include "common/arguments.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

void usage_error(const arguments *line, const char *format, ...)
{
    char cause[sizeof(kerf_error)], printable[sizeof cause];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    text_copy_printable(printable, sizeof printable, cause);
    fprintf(stderr, "kerf: error: %s\nTry '%s --help'.\n", printable, line->command);
    exit(EXIT_USAGE);
}

static void answer_help(const arguments *line, const char *word)
{
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        fputs(line->help, stdout);
    else if (strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0)
        printf("kerf %s\n", kerf_version());
    else
        return;
    exit(fflush(stdout) == 0 ? EXIT_DONE : EXIT_FAILED);
}

static int take_option(arguments *line, const option *found, const char *attached)
{
    line->current = found;
    line->value = attached;
    if (attached && !found->takes_value)
        usage_error(line, "--%s takes no value", found->name);
    if (!attached && found->takes_value) {
        if (!*line->rest)
            usage_error(line, "--%s needs a value", found->name);
        line->value = *line->rest++;
    }
    return found->id;
}

static int read_letter(arguments *line)
{
    unsigned char letter = (unsigned char)*line->letters++;
    const option *found = line->options;
    while (found->id && found->id != letter)
        found++;
    if (!found->id)
        usage_error(line, "unknown option -%c", letter);
    const char *attached = found->takes_value && *line->letters ? line->letters : NULL;
    if (attached)
        line->letters = NULL;
    return take_option(line, found, attached);
}

static int read_long_option(arguments *line, const char *name)
{
    size_t length = strcspn(name, "=");
    const char *attached = name[length] ? name + length + 1 : NULL;
    const option *found = NULL;
    bool ambiguous = false;
    for (const option *each = line->options; each->id; each++) {
        if (strncmp(each->name, name, length) != 0)
            continue;
        if (!each->name[length])
            return take_option(line, each, attached);
        ambiguous |= found && found->id != each->id;
        found = each;
    }
    if (!found || ambiguous || !line->abbreviations)
        usage_error(line, "unknown option --%.*s", (int)length, name);
    return take_option(line, found, attached);
}

int arguments_next(arguments *line)
{
    if (line->letters && *line->letters)
        return read_letter(line);
    if (!line->options_ended && *line->rest && strcmp(*line->rest, "--") == 0) {
        line->options_ended = true;
        line->rest++;
    }
    if (!*line->rest)
        return ARGUMENTS_END;
    const char *word = *line->rest++;
    if (line->options_ended || word[0] != '-' || !word[1]) {
        line->value = word;
        return ARGUMENT_OPERAND;
    }
    answer_help(line, word);
    if (word[1] == '-')
        return read_long_option(line, word + 2);
    line->letters = word + 1;
    return read_letter(line);
}

int subcommand_run(arguments *line, const subcommand *table)
{
    const char *word = *line->rest;
    if (!word)
        usage_error(line, "no command was given");
    answer_help(line, strcmp(word, "help") == 0 ? "--help" : word);
    for (; table->name; table++) {
        if (strcmp(word, table->name) == 0)
            return table->run(line->rest + 1);
    }
    usage_error(line, "unknown command '%s'", word);
}
