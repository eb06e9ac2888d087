// How the API gets work off the HTTP threads, without knowing whose threads do it.
#ifndef STEPPOOL_API_BASE_SCHEDULER_H
#define STEPPOOL_API_BASE_SCHEDULER_H

#include <bsd/sys/queue.h>
#include <stddef.h>

// The struct that holds `member`, given a pointer to that member.
#define CONTAINER_OF(pointer, Type, member)                                                        \
    ((Type *)(void *)((char *)(pointer)-offsetof(Type, member)))

// Where code runs. Each lane has its own threads and queue, so slow work never delays quicker work.
typedef enum {
    WORK_HTTP,       // small and never blocks; nothing is scheduled onto it
    WORK_STORE,      // small, but may wait for the store
    WORK_BULK,       // large bodies, large replies and replays, at a lower priority
    WORK_SIMULATION, // a thread for each core, for short jobs that give way
    WORK_QUEUE_COUNT,
} WorkQueue;

// Embedded in whatever it works on. It may be freed or scheduled again once `run` has begun.
typedef struct Job {
    STAILQ_ENTRY(Job) link;
    void (*run)(struct Job *job);
} Job;

STAILQ_HEAD(JobQueue, Job);

typedef struct Scheduler {
    // Thread-safe, and cannot fail. A lane starts its jobs in order. Call it with no mutex held:
    // a test's scheduler may run the job on the spot.
    void (*schedule)(struct Scheduler *self, WorkQueue lane, Job *job);
    int cores;
} Scheduler;

// For long work to call every 50 microseconds or so. Whatever its priority, a thread that has a
// core keeps it until the kernel's next tick, and a small request would wait that long.
void scheduler_yield(void);

#endif
