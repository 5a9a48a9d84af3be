#include "base/thread.h"

#include <windows.h>

/* Reserved, not committed; the default of one megabyte is an eighth of what Linux gives. */
enum { STACK_SIZE = 8 << 20 };

static DWORD WINAPI thread_main(void *self)
{
    const thread *started = self;
    started->run(started->argument);
    return 0;
}

bool thread_start(thread *self, void (*run)(void *argument), void *argument)
{
    self->run = run;
    self->argument = argument;
    self->handle =
        CreateThread(NULL, STACK_SIZE, thread_main, self, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return self->handle;
}

void thread_join(thread *self)
{
    WaitForSingleObject(self->handle, INFINITE);
    CloseHandle(self->handle);
}

void monitor_init(monitor *self)
{
    InitializeSRWLock((SRWLOCK *)&self->lock);
    InitializeConditionVariable((CONDITION_VARIABLE *)&self->changed);
}

void monitor_destroy(monitor *self)
{
    (void)self;
}

void monitor_lock(monitor *self)
{
    AcquireSRWLockExclusive((SRWLOCK *)&self->lock);
}

void monitor_unlock(monitor *self)
{
    ReleaseSRWLockExclusive((SRWLOCK *)&self->lock);
}

void monitor_wait(monitor *self)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&self->changed, (SRWLOCK *)&self->lock,
                              INFINITE, 0);
}

void monitor_wake_all(monitor *self)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)&self->changed);
}

uint32_t core_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

double clock_seconds(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}
