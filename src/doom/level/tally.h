/* Messages of one kind about one map. A damaged map can have millions, and editors choke on long
 * output, so past a number they are only counted. */
#ifndef KERF_DOOM_TALLY_H
#define KERF_DOOM_TALLY_H

#include "base/host.h"

enum { MOST_MESSAGES_OF_A_KIND = 100 };

typedef struct message_tally {
    const kerf_host *host;
    kerf_severity severity;
    const char *plural; /* What the messages are about, such as "overlapping lines". */
    size_t count;
} message_tally;

/* The arguments are not evaluated for a message that is only counted. */
#define TALLY_REPORT(tally, ...)                                                                   \
    ((tally)->count++ < MOST_MESSAGES_OF_A_KIND                                                    \
         ? host_report((tally)->host, (tally)->severity, __VA_ARGS__)                              \
         : (void)0)

static inline void tally_close(const message_tally *tally)
{
    if (tally->count > MOST_MESSAGES_OF_A_KIND)
        host_report(tally->host, tally->severity, "and %zu more %s",
                    tally->count - MOST_MESSAGES_OF_A_KIND, tally->plural);
}

#endif
