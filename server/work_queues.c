#include "server/work_queues.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    STORE_THREADS = 64, // each waits for one executor's commit, so this bounds a group commit
    FEW_THREADS = 4,
    BULK_NICENESS = 5, // simulations give way instead; with both, a busy machine would starve them
};

static Job *next_job(LaneThreads *lane) {
    pthread_mutex_lock(&lane->mutex);
    while (STAILQ_EMPTY(&lane->queue) && !lane->stopping) {
        pthread_cond_wait(&lane->has_work, &lane->mutex);
    }
    Job *job = STAILQ_FIRST(&lane->queue);
    if (job) {
        STAILQ_REMOVE_HEAD(&lane->queue, link);
    }
    pthread_mutex_unlock(&lane->mutex);
    return job;
}

static void *work(void *context) {
    LaneThreads *lane = context;
    id_t self = (id_t)gettid(); // on Linux, each thread has its own priority
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + lane->niceness);
    for (Job *job; (job = next_job(lane));) {
        job->run(job);
    }
    return NULL;
}

static void schedule(Scheduler *scheduler, WorkQueue which, Job *job) {
    LaneThreads *lane = &CONTAINER_OF(scheduler, Lanes, scheduler)->by_lane[which];
    pthread_mutex_lock(&lane->mutex);
    STAILQ_INSERT_TAIL(&lane->queue, job, link);
    pthread_mutex_unlock(&lane->mutex);
    pthread_cond_signal(&lane->has_work);
}

static bool start_threads(LaneThreads *lane, int count, int niceness) {
    pthread_mutex_init(&lane->mutex, NULL);
    pthread_cond_init(&lane->has_work, NULL);
    STAILQ_INIT(&lane->queue);
    lane->niceness = niceness;
    lane->threads = calloc((size_t)count, sizeof *lane->threads);
    while (lane->threads && lane->thread_count < count &&
           pthread_create(&lane->threads[lane->thread_count], NULL, work, lane) == 0) {
        lane->thread_count++;
    }
    return lane->thread_count == count;
}

static int count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

bool lanes_start(Lanes *lanes, bool has_store) {
    int cores = count_cores();
    *lanes = (Lanes){.scheduler = {schedule, cores}};
    return start_threads(&lanes->by_lane[WORK_STORE], has_store ? STORE_THREADS : FEW_THREADS, 0) &&
           start_threads(&lanes->by_lane[WORK_BULK], cores + FEW_THREADS, BULK_NICENESS) &&
           start_threads(&lanes->by_lane[WORK_SIMULATION], cores, 0);
}

static void stop_threads(LaneThreads *lane) {
    pthread_mutex_lock(&lane->mutex);
    lane->stopping = true;
    pthread_cond_broadcast(&lane->has_work);
    pthread_mutex_unlock(&lane->mutex);
    for (int i = 0; i < lane->thread_count; i++) {
        pthread_join(lane->threads[i], NULL);
    }
    free(lane->threads);
}

// Slower lanes first, because their jobs end by handing over to quicker ones.
void lanes_stop(Lanes *lanes) {
    for (int lane = WORK_QUEUE_COUNT - 1; lane > WORK_HTTP; lane--) {
        if (lanes->by_lane[lane].threads) {
            stop_threads(&lanes->by_lane[lane]);
        }
    }
}
