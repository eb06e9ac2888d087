// The worker threads behind the API's Scheduler. Each WorkQueue has a fixed pool of threads, which
// take its jobs in order.
#ifndef STEPPOOL_SERVER_WORK_QUEUES_H
#define STEPPOOL_SERVER_WORK_QUEUES_H

#include <pthread.h>
#include <stdbool.h>

#include "api/base/scheduler.h"

typedef struct {
    pthread_mutex_t mutex; // guards the queue and `stopping`
    pthread_cond_t has_work;
    struct JobQueue queue;
    bool stopping;
    int niceness;
    int thread_count;
    pthread_t *threads;
} WorkerPool;

// Must not move.
typedef struct {
    Scheduler scheduler;
    WorkerPool pools[WORK_QUEUE_COUNT];
} WorkQueues;

// Call work_queues_stop even if this fails.
bool work_queues_start(WorkQueues *queues, bool has_store);

// The same, with threads for WORK_SIMULATION alone.
bool work_queues_start_simulations(WorkQueues *queues);

// Finishes the jobs that are queued. Any that are scheduled afterwards never run.
void work_queues_stop(WorkQueues *queues);

#endif
