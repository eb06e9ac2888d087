#include "server/lanes.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    STORE_THREADS = 64, // each waits for one executor's commit, so this bounds a group commit
    FEW_THREADS = 4,
    BULK_NICENESS = 5, // simulations give way instead; with both, a busy machine would starve them
};

static Job *next_job(Crew *crew) {
    pthread_mutex_lock(&crew->mutex);
    while (STAILQ_EMPTY(&crew->queue) && !crew->stopping) {
        pthread_cond_wait(&crew->has_work, &crew->mutex);
    }
    Job *job = STAILQ_FIRST(&crew->queue);
    if (job) {
        STAILQ_REMOVE_HEAD(&crew->queue, link);
    }
    pthread_mutex_unlock(&crew->mutex);
    return job;
}

static void *work(void *context) {
    Crew *crew = context;
    id_t self = (id_t)gettid(); // on Linux, each thread has its own priority
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + crew->niceness);
    for (Job *job; (job = next_job(crew));) {
        job->run(job);
    }
    return NULL;
}

static void schedule(Scheduler *scheduler, Lane lane, Job *job) {
    Crew *crew = &CONTAINER_OF(scheduler, Lanes, scheduler)->crews[lane];
    pthread_mutex_lock(&crew->mutex);
    STAILQ_INSERT_TAIL(&crew->queue, job, link);
    pthread_mutex_unlock(&crew->mutex);
    pthread_cond_signal(&crew->has_work);
}

static bool hire(Crew *crew, int count, int niceness) {
    pthread_mutex_init(&crew->mutex, NULL);
    pthread_cond_init(&crew->has_work, NULL);
    STAILQ_INIT(&crew->queue);
    crew->niceness = niceness;
    crew->threads = calloc((size_t)count, sizeof *crew->threads);
    while (crew->threads && crew->thread_count < count &&
           pthread_create(&crew->threads[crew->thread_count], NULL, work, crew) == 0) {
        crew->thread_count++;
    }
    return crew->thread_count == count;
}

static int count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

bool lanes_start(Lanes *lanes, bool has_store) {
    int cores = count_cores();
    *lanes = (Lanes){.scheduler = {schedule, cores}};
    return hire(&lanes->crews[LANE_STORE], has_store ? STORE_THREADS : FEW_THREADS, 0) &&
           hire(&lanes->crews[LANE_BULK], cores + FEW_THREADS, BULK_NICENESS) &&
           hire(&lanes->crews[LANE_SIMULATION], cores, 0);
}

static void dismiss(Crew *crew) {
    pthread_mutex_lock(&crew->mutex);
    crew->stopping = true;
    pthread_cond_broadcast(&crew->has_work);
    pthread_mutex_unlock(&crew->mutex);
    for (int i = 0; i < crew->thread_count; i++) {
        pthread_join(crew->threads[i], NULL);
    }
    free(crew->threads);
}

// Slower lanes first, because their jobs end by handing over to quicker ones.
void lanes_stop(Lanes *lanes) {
    for (int lane = LANE_COUNT - 1; lane > LANE_HTTP; lane--) {
        if (lanes->crews[lane].threads) {
            dismiss(&lanes->crews[lane]);
        }
    }
}
