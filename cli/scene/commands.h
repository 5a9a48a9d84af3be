/* The subcommands of `kerf scene`. Each takes the words after its name and gives the exit code. */
#ifndef KERF_CLI_SCENE_COMMANDS_H
#define KERF_CLI_SCENE_COMMANDS_H

int run_check(char **words);
int run_convert(char **words);
int run_example(char **words);
int run_hit(char **words);
int run_links(char **words);

#endif
