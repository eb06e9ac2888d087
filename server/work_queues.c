#include "server/work_queues.h"

#include <assert.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    STORE_THREADS = 64, // each waits for one executor's commit, so this bounds a group commit
    FEW_THREADS = 4,
    BULK_NICENESS = 5, // simulations give way instead; with both, a busy machine would starve them
};

static Job *next_job(WorkerPool *pool) {
    pthread_mutex_lock(&pool->mutex);
    while (STAILQ_EMPTY(&pool->queue) && !pool->stopping) {
        pthread_cond_wait(&pool->has_work, &pool->mutex);
    }
    Job *job = STAILQ_FIRST(&pool->queue);
    if (job) {
        STAILQ_REMOVE_HEAD(&pool->queue, link);
    }
    pthread_mutex_unlock(&pool->mutex);
    return job;
}

static void *work(void *context) {
    WorkerPool *pool = context;
    id_t self = (id_t)gettid(); // on Linux, each thread has its own priority
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + pool->niceness);
    for (Job *job; (job = next_job(pool));) {
        job->run(job);
    }
    return NULL;
}

static void schedule(Scheduler *scheduler, WorkQueue which, Job *job) {
    assert(which < WORK_QUEUE_COUNT && job->run);
    WorkerPool *pool = &CONTAINER_OF(scheduler, WorkQueues, scheduler)->pools[which];
    pthread_mutex_lock(&pool->mutex);
    STAILQ_INSERT_TAIL(&pool->queue, job, link);
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_signal(&pool->has_work);
}

static bool start_threads(WorkerPool *pool, int count, int niceness) {
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    STAILQ_INIT(&pool->queue);
    pool->niceness = niceness;
    pool->threads = calloc((size_t)count, sizeof *pool->threads);
    while (pool->threads && pool->thread_count < count &&
           pthread_create(&pool->threads[pool->thread_count], NULL, work, pool) == 0) {
        pool->thread_count++;
    }
    return pool->thread_count == count;
}

static int count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

bool work_queues_start_simulations(WorkQueues *queues) {
    int cores = count_cores();
    *queues = (WorkQueues){.scheduler = {schedule, cores}};
    return start_threads(&queues->pools[WORK_SIMULATION], cores, 0);
}

bool work_queues_start(WorkQueues *queues, bool has_store) {
    return work_queues_start_simulations(queues) &&
           start_threads(&queues->pools[WORK_STORE], has_store ? STORE_THREADS : FEW_THREADS, 0) &&
           start_threads(&queues->pools[WORK_BULK], queues->scheduler.cores + FEW_THREADS,
                         BULK_NICENESS);
}

static void stop_threads(WorkerPool *pool) {
    if (!pool->threads) {
        return;
    }
    pthread_mutex_lock(&pool->mutex);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->mutex);
    for (int i = 0; i < pool->thread_count; i++) {
        pthread_join(pool->threads[i], NULL);
    }
    free(pool->threads);
}

// Slower queues stop first, because their jobs end by handing over to quicker ones.
void work_queues_stop(WorkQueues *queues) {
    stop_threads(&queues->pools[WORK_SIMULATION]);
    stop_threads(&queues->pools[WORK_BULK]);
    stop_threads(&queues->pools[WORK_STORE]);
}
