#include "base/thread.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

static void *thread_main(void *self)
{
    const thread *started = self;
    started->run(started->argument);
    return NULL;
}

bool thread_start(thread *self, void (*run)(void *argument), void *argument)
{
    self->run = run;
    self->argument = argument;
    return pthread_create(&self->handle, NULL, thread_main, self) == 0;
}

void thread_join(thread *self)
{
    pthread_join(self->handle, NULL);
}

void monitor_init(monitor *self)
{
    *self = (monitor){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
}

void monitor_destroy(monitor *self)
{
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
}

void monitor_lock(monitor *self)
{
    pthread_mutex_lock(&self->lock);
}

void monitor_unlock(monitor *self)
{
    pthread_mutex_unlock(&self->lock);
}

void monitor_wait(monitor *self)
{
    pthread_cond_wait(&self->changed, &self->lock);
}

void monitor_wake_all(monitor *self)
{
    pthread_cond_broadcast(&self->changed);
}

uint32_t core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
