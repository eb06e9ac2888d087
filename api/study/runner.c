#include "api/study/runner.h"

enum { WHOLE_PART = 1000000 };

// About two milliseconds. Going back on the queue wakes an idle thread, which may take the job to a
// core whose cache is cold, so that is not done after every slice.
enum { SLICES_BETWEEN_REQUEUES = 48 };

// A failure is its part's index and its status in one number, so the least can be kept atomically.
enum { STATUS_RANGE = 256 };
#define NO_FAILURE INT64_MAX

struct RunnerWorker {
    Job job;
    Runner *runner;
    Account memory;
    bool has_part;
    int64_t progress; // of its part, as far as the runner has been told
    StudyPart part;
};

static void schedule(RunnerWorker *worker) {
    Scheduler *scheduler = worker->runner->scheduler;
    scheduler->schedule(scheduler, WORK_SIMULATION, &worker->job);
}

// Earlier parts go on after a failure, so that the same request always gets the same error. A lack
// of memory is not the request's alone, and stops everything.
static void note_failure(Runner *runner, size_t index, SimStatus status) {
    int64_t failure = (status == SIM_OUT_OF_MEMORY ? 0 : (int64_t)index * STATUS_RANGE) + status;
    int64_t known = runner->failure;
    while (failure < known && !atomic_compare_exchange_weak(&runner->failure, &known, failure)) {
    }
}

static bool is_wanted(const Runner *runner, size_t index) {
    return !runner->is_cancelled && (int64_t)index < runner->failure / STATUS_RANGE &&
           index < study_part_count(runner->study);
}

static void note_progress(RunnerWorker *worker, double fraction) {
    int64_t progress = (int64_t)(fmin(fraction, 1) * WHOLE_PART);
    if (progress > worker->progress) {
        worker->runner->progress += progress - worker->progress;
        worker->progress = progress;
    }
}

static void stop_worker(RunnerWorker *worker) {
    Runner *runner = worker->runner;
    study_part_end(&worker->part);
    if (--runner->active_workers == 0) {
        allocator_free(runner->allocator, runner->workers,
                       runner->worker_count * sizeof *runner->workers);
        runner->on_end(runner);
    }
}

// Returns false when the worker has no more to do.
static bool do_slice(RunnerWorker *worker) {
    Runner *runner = worker->runner;
    if (!worker->has_part) {
        study_part_begin(&worker->part, runner->study, runner->next_part++,
                         &worker->memory.allocator);
        worker->progress = 0;
    }
    if (!is_wanted(runner, worker->part.index)) {
        return false;
    }
    SimStatus status = study_part_advance(&worker->part);
    worker->has_part = status == SIM_UNFINISHED;
    if (status != SIM_UNFINISHED && status != SIM_FINISHED) {
        note_failure(runner, worker->part.index, status);
        return false;
    }
    return true;
}

static void run_time_slice(Job *job) {
    RunnerWorker *worker = CONTAINER_OF(job, RunnerWorker, job);
    for (int i = 0; i < SLICES_BETWEEN_REQUEUES; i++) {
        if (!do_slice(worker)) {
            stop_worker(worker);
            return;
        }
        note_progress(worker, worker->has_part ? study_part_progress(&worker->part) : 1);
        scheduler_yield();
    }
    worker->runner->on_progress(worker->runner);
    schedule(worker);
}

bool runner_start(Runner *runner) {
    size_t cores = (size_t)runner->scheduler->cores;
    size_t parts = study_part_count(runner->study);
    // One more than the cores, for the part that only measures: it is short, and the runs should
    // not wait for it.
    size_t count = parts < cores + 1 ? parts : cores + 1;
    RunnerWorker *workers = allocator_alloc(runner->allocator, count * sizeof *workers);
    if (!workers) {
        return false;
    }
    runner->workers = workers;
    runner->active_workers = runner->worker_count = count;
    runner->failure = NO_FAILURE;
    for (size_t i = 0; i < count; i++) {
        workers[i].job.run = run_time_slice;
        workers[i].runner = runner;
        workers[i].memory = account_open(runner->budget, SPEND_ON_GROWTH, SIZE_MAX);
        schedule(&workers[i]);
    }
    return true;
}

void runner_cancel(Runner *runner) {
    runner->is_cancelled = true;
}

double runner_progress(const Runner *runner) {
    return (double)runner->progress / WHOLE_PART / (double)study_part_count(runner->study);
}

SimStatus runner_status(const Runner *runner) {
    if (runner->is_cancelled) {
        return SIM_UNFINISHED;
    }
    return runner->failure == NO_FAILURE ? SIM_FINISHED
                                         : (SimStatus)(runner->failure % STATUS_RANGE);
}
