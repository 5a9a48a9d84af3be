/* Tuning the C library's allocator for one short run. */
#ifndef KERF_CLI_HEAP_H
#define KERF_CLI_HEAP_H

/* Page faults would otherwise take a fifth of a build. Does nothing outside GNU/Linux. */
void prepare_heap(void);

#endif
