// The interface through which the API moves work off the HTTP threads. The API puts a job on a work
// queue. The server, or a test, provides the threads that run it.
#ifndef STEPPOOL_API_BASE_SCHEDULER_H
#define STEPPOOL_API_BASE_SCHEDULER_H

#include <bsd/sys/queue.h>
#include <stddef.h>

// The struct that holds `member`, given a pointer to that member.
#define CONTAINER_OF(pointer, Type, member)                                                        \
    ((Type *)(void *)((char *)(pointer)-offsetof(Type, member)))

// Each work queue has its own threads, so slow work never delays quicker work.
typedef enum {
    WORK_STORE,      // small, but may wait for the store
    WORK_BULK,       // large bodies, large replies and replays, at a lower priority
    WORK_SIMULATION, // a thread for each core, for short jobs that yield
    WORK_QUEUE_COUNT,
} WorkQueue;

// Embedded in whatever it works on. It may be freed or scheduled again once `run` has begun.
typedef struct Job {
    STAILQ_ENTRY(Job) link;
    void (*run)(struct Job *job);
} Job;

STAILQ_HEAD(JobQueue, Job);

typedef struct Scheduler {
    // Thread-safe, and cannot fail. A queue starts its jobs in order. Call it with no mutex held:
    // a test's scheduler may run the job at once.
    void (*schedule)(struct Scheduler *self, WorkQueue queue, Job *job);
    int cores;
} Scheduler;

// For long work to call every 50 microseconds or so. Whatever its priority, a thread that has a
// core keeps it until the kernel's next tick, and a small request would wait that long.
void scheduler_yield(void);

#endif
