#include "heap.h"

#include <stdint.h>
#include <stdlib.h>

#if defined(__GLIBC__) && defined(__linux__)
#include <malloc.h>
#include <sys/mman.h>

enum { MEGABYTE = 1 << 20, FIRST_HEAP = 24 * MEGABYTE, PAGE = 4096 };

void prepare_heap(void)
{
    /* Each map frees what the next one needs, so nothing should go back to the system. */
    mallopt(M_TRIM_THRESHOLD, 64 * MEGABYTE);
    mallopt(M_MMAP_THRESHOLD, FIRST_HEAP + MEGABYTE);
    char *heap = malloc(FIRST_HEAP);
    if (heap)
        madvise(heap + (PAGE - (uintptr_t)heap % PAGE), FIRST_HEAP - PAGE, MADV_HUGEPAGE);
    free(heap);
    /* Larger blocks are mapped, so that growing one moves no bytes and leaves no hole. */
    mallopt(M_MMAP_THRESHOLD, 4 * MEGABYTE);
}
#else
void prepare_heap(void)
{
}
#endif
