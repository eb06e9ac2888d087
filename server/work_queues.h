// The worker threads behind the API's Scheduler: a fixed set and a queue for each lane.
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
} LaneThreads;

// Must not move.
typedef struct {
    Scheduler scheduler;
    LaneThreads by_lane[WORK_QUEUE_COUNT];
} Lanes;

// Call lanes_stop even if this fails.
bool lanes_start(Lanes *lanes, bool has_store);

// Finishes the jobs that are queued. Any that are scheduled afterwards never run.
void lanes_stop(Lanes *lanes);

#endif
