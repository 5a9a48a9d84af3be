/* The subcommands of the kerf program. Each takes the words after its name. */
#ifndef KERF_CLI_KERF_COMMANDS_H
#define KERF_CLI_KERF_COMMANDS_H

int run_check(char **words);

#endif
