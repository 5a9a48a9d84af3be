/* Commands that need large libraries are programs of their own, so that `kerf nodes` starts fast.
 */
#ifndef KERF_CLI_SIBLING_H
#define KERF_CLI_SIBLING_H

/* Replaces this process with kerf-NAME from its own folder. `words` follow the command's name in
 * main()'s argv. Returns an exit code if that fails. */
int sibling_run(const char *name, char **words);

#endif
