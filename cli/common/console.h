/* The terminal's side of a command: a kerf_host that prints messages and shows progress. */
#ifndef KERF_CLI_CONSOLE_H
#define KERF_CLI_CONSOLE_H

#include "base/buffer.h"

#include <stdatomic.h>

/* Must stay in place while its host is in use. */
typedef struct console {
    kerf_host host;       /* Starts with one thread a core. */
    const char *subject;  /* If set, the file that messages and errors are about. */
    const char *activity; /* The label of the progress line. */
    const char *log_path; /* If set, messages and errors are also appended there. */
    bool hide_word_error; /* For editors that take those letters for a failure. */
    uint32_t warning_count;
    double started, last_drawn;
    bool on_terminal, progress_showing, stdout_is_taken;
    atomic_flag drawing;
} console;

void console_open(console *self);

/* From now on Ctrl-C and SIGTERM cancel through the progress callback; a second one kills. */
void console_cancel_on_interrupt(void);
bool console_interrupted(void);

/* Call before writing a file at `path`. It tells of hard links that will keep the old content; and
 * if the path is standard output, console_print() turns to stderr. */
void console_will_write(console *self, const char *path);

/* Prints the error and returns the exit code. */
int console_fail(console *self, const kerf_error *error);

/* Writes `text` to stdout, frees it and returns the exit code. */
int console_print(console *self, buffer *text);

#endif
