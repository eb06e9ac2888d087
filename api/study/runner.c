#include "api/study/runner.h"

#include <stdalign.h>

static const double WHOLE_WORK = 1e15;

// About two milliseconds. Going back on the queue wakes an idle thread, which may take the job to a
// core whose cache is cold, so that is not done after every slice.
enum { SLICES_BETWEEN_REQUEUES = 48 };

// A failure is its part's index and its status in one number, so the least can be kept atomically.
enum { STATUS_RANGE = 256 };
#define NO_FAILURE INT64_MAX

// Keeps what two workers write out of one cache line.
enum { WORKER_GAP_BYTES = 128 };

typedef struct {
    Job job;
    Runner *runner;
    Account memory;
    bool has_part;
    size_t index;
    int64_t progress; // of its part, as far as the runner has been told
    alignas(max_align_t) char part[];
} RunnerWorker;

static size_t worker_bytes(const Runner *runner) {
    size_t gaps = (sizeof(RunnerWorker) + runner->ops->part_bytes) / WORKER_GAP_BYTES + 2;
    return gaps * WORKER_GAP_BYTES;
}

static void schedule(RunnerWorker *worker) {
    Scheduler *scheduler = worker->runner->scheduler;
    scheduler->schedule(scheduler, WORK_SIMULATION, &worker->job);
}

// Earlier parts go on after a failure, so that the same work always gets the same error. A lack of
// memory is not the work's alone, and stops everything.
static void note_failure(Runner *runner, size_t index, SimStatus status) {
    int64_t failure = (status == SIM_OUT_OF_MEMORY ? 0 : (int64_t)index * STATUS_RANGE) + status;
    int64_t known = runner->failure;
    while (failure < known && !atomic_compare_exchange_weak(&runner->failure, &known, failure)) {
    }
}

static bool is_wanted(const Runner *runner, size_t index) {
    return !runner->is_cancelled && (int64_t)index < runner->failure / STATUS_RANGE &&
           index < runner->round.part_count;
}

static void note_progress(RunnerWorker *worker, double fraction) {
    int64_t progress = (int64_t)(fmin(fraction, 1) * worker->runner->part_weight);
    if (progress > worker->progress) {
        worker->runner->progress += progress - worker->progress;
        worker->progress = progress;
    }
}

static void end_part(RunnerWorker *worker, SimStatus status) {
    Runner *runner = worker->runner;
    if (runner->ops->collect_part) {
        pthread_mutex_lock(&runner->collecting);
        status = runner->ops->collect_part(worker->part, status);
        pthread_mutex_unlock(&runner->collecting);
    }
    runner->ops->end_part(worker->part);
    worker->has_part = false;
    if (status != SIM_FINISHED) {
        note_failure(runner, worker->index, status);
    }
}

// Returns false when the worker has no more to do in this round.
static bool do_slice(RunnerWorker *worker) {
    Runner *runner = worker->runner;
    if (!worker->has_part) {
        worker->index = runner->next_part++;
    }
    if (!is_wanted(runner, worker->index)) {
        return false;
    }
    if (!worker->has_part) {
        runner->ops->begin_part(worker->part, runner->work, worker->index,
                                &worker->memory.allocator);
        worker->has_part = true;
        worker->progress = 0;
    }
    SimStatus status = runner->ops->advance_part(worker->part);
    if (status != SIM_UNFINISHED) {
        end_part(worker, status);
    }
    note_progress(worker, worker->has_part ? runner->ops->part_progress(worker->part) : 1);
    return true;
}

static bool begin_round(Runner *runner);

static void stop_worker(RunnerWorker *worker) {
    Runner *runner = worker->runner;
    if (worker->has_part) {
        runner->ops->end_part(worker->part);
    }
    if (--runner->active_workers > 0) {
        return;
    }
    allocator_free(runner->allocator, runner->workers, runner->worker_count * worker_bytes(runner));
    if (!begin_round(runner)) {
        runner->on_end(runner);
    }
}

static void run_time_slice(Job *job) {
    RunnerWorker *worker = CONTAINER_OF(job, RunnerWorker, job);
    for (int i = 0; i < SLICES_BETWEEN_REQUEUES; i++) {
        if (!do_slice(worker)) {
            stop_worker(worker);
            return;
        }
        if (!worker->runner->never_yields) {
            scheduler_yield();
        }
    }
    worker->runner->on_progress(worker->runner);
    schedule(worker);
}

// There is one more worker than cores, so that an odd part shares them, and does not run alone at
// the end.
static bool start_workers(Runner *runner) {
    size_t most = (size_t)runner->scheduler->cores + 1;
    size_t count = runner->round.part_count < most ? runner->round.part_count : most;
    size_t bytes = worker_bytes(runner);
    char *workers = allocator_alloc(runner->allocator, count * bytes);
    if (!workers) {
        note_failure(runner, 0, SIM_OUT_OF_MEMORY);
        return false;
    }
    runner->workers = workers;
    runner->active_workers = runner->worker_count = count;
    runner->next_part = 0;
    runner->part_weight = (WHOLE_WORK - (double)runner->progress) * runner->round.share /
                          (double)runner->round.part_count;
    for (size_t i = 0; i < count; i++) {
        RunnerWorker *worker = (RunnerWorker *)(void *)(workers + i * bytes);
        worker->job.run = run_time_slice;
        worker->runner = runner;
        worker->memory = account_open(runner->budget, SPEND_ON_GROWTH, SIZE_MAX);
        schedule(worker);
    }
    return true;
}

static bool plan_round(Runner *runner) {
    if (runner_status(runner) != SIM_FINISHED) {
        return false;
    }
    runner->round = (Round){0};
    SimStatus status = runner->ops->plan_round(runner->work, &runner->round);
    if (status != SIM_FINISHED) {
        note_failure(runner, 0, status);
        return false;
    }
    return runner->round.part_count > 0;
}

// Returns false when the work has ended.
static bool begin_round(Runner *runner) {
    if (plan_round(runner) && start_workers(runner)) {
        return true;
    }
    pthread_mutex_destroy(&runner->collecting);
    return false;
}

bool runner_start(Runner *runner) {
    runner->failure = NO_FAILURE;
    if (!runner->ops) {
        return false;
    }
    pthread_mutex_init(&runner->collecting, NULL);
    return begin_round(runner);
}

void runner_cancel(Runner *runner) {
    runner->is_cancelled = true;
}

double runner_progress(const Runner *runner) {
    return (double)runner->progress / WHOLE_WORK;
}

SimStatus runner_status(const Runner *runner) {
    if (runner->is_cancelled) {
        return SIM_UNFINISHED;
    }
    return runner->failure == NO_FAILURE ? SIM_FINISHED
                                         : (SimStatus)(runner->failure % STATUS_RANGE);
}
