/* The subcommands of the kerf program. Each takes the words after its name. */
#ifndef KERF_CLI_KERF_COMMANDS_H
#define KERF_CLI_KERF_COMMANDS_H

#include <stdbool.h>

/* Takes main()'s arguments, in UTF-8. */
int run_kerf(int count, char **words);

int run_nodes(char **words);
int run_check(char **words);
int run_explain(char **words);

/* Whether a command line without a subcommand names an output, and so is ZDBSP's. */
bool is_zdbsp_line(char **words);
int run_as_zdbsp(char **words);

#endif
