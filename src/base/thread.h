/* Threads, locks and the clock, over POSIX or Windows. */
#ifndef KERF_BASE_THREAD_H
#define KERF_BASE_THREAD_H

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
typedef void *thread_handle;
typedef struct monitor {
    void *lock, *changed; /* An SRWLOCK and a CONDITION_VARIABLE. */
} monitor;
#else
#include <pthread.h>
typedef pthread_t thread_handle;
/* A lock with one condition to wait on. */
typedef struct monitor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} monitor;
#endif

/* Must stay in place until it is joined. */
typedef struct thread {
    thread_handle handle;
    void (*run)(void *argument);
    void *argument;
} thread;

bool thread_start(thread *self, void (*run)(void *argument), void *argument);
void thread_join(thread *self);

void monitor_init(monitor *self);
void monitor_destroy(monitor *self);
void monitor_lock(monitor *self);
void monitor_unlock(monitor *self);
void monitor_wait(monitor *self);
void monitor_wake_all(monitor *self);

/* The cores that this process may run on. */
uint32_t core_count(void);

/* Seconds from an arbitrary start; never goes back. */
double clock_seconds(void);

#endif
