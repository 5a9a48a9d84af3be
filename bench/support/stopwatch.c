/* Runs a command with its output discarded, and prints its wall seconds and peak resident bytes.
 * Starting a process from Node costs a millisecond or two, which would blur a 3 ms build. */
#include "base/thread.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words)
{
    if (count < 2) {
        fputs("usage: stopwatch COMMAND [ARGUMENT...]\n", stderr);
        return 2;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    double started = clock_seconds();
    pid_t child;
    int status = -1;
    struct rusage usage = {0};
    if (posix_spawnp(&child, words[1], &actions, NULL, words + 1, environ) == 0)
        wait4(child, &status, 0, &usage);
    printf("%.6f %ld\n", clock_seconds() - started, usage.ru_maxrss * 1024);
    posix_spawn_file_actions_destroy(&actions);
    return status != 0;
}
