/* For LD_PRELOAD with glibc: fails the allocations numbered FIRST_FAILURE to LAST_FAILURE, from 1.
 * At exit it prints how many there were, and how many blocks were not freed. */
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-*): these are glibc's names. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

static long first_failure, last_failure;
static atomic_long allocations, live_blocks;

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void start(void)
{
    static char output[BUFSIZ]; /* The C library would allocate one, and never free it. */
    setvbuf(stdout, output, _IOFBF, sizeof output);
    first_failure = number_in("FIRST_FAILURE");
    last_failure = number_in("LAST_FAILURE");
}

__attribute__((destructor)) static void finish(void)
{
    fprintf(stderr, "%ld allocations, %ld leaked\n", (long)allocations, (long)live_blocks);
}

static bool is_granted(bool is_new)
{
    long number = ++allocations;
    bool granted = number < first_failure || number > last_failure;
    live_blocks += granted && is_new;
    if (!granted)
        errno = ENOMEM;
    return granted;
}

void *malloc(size_t size)
{
    return is_granted(true) ? __libc_malloc(size) : NULL;
}

void *calloc(size_t count, size_t size)
{
    return is_granted(true) ? __libc_calloc(count, size) : NULL;
}

void *realloc(void *block, size_t size)
{
    return is_granted(!block) ? __libc_realloc(block, size) : NULL;
}

void free(void *block)
{
    live_blocks -= block != NULL;
    __libc_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-*) */
