// Runs a study on every core. One worker for each core takes the study's parts in order. A worker
// goes to the back of the simulation queue after a short time slice, so a huge study delays a small
// one only by milliseconds.
#ifndef STEPPOOL_API_STUDY_RUNNER_H
#define STEPPOOL_API_STUDY_RUNNER_H

#include "api/base/budget.h"
#include "api/base/scheduler.h"
#include "core/sim/study.h"

typedef struct Runner Runner;
typedef struct RunnerWorker RunnerWorker;

// Begins zeroed but for what its owner sets, and must not move.
struct Runner {
    // Set by the owner. The runner has the study and the allocator from runner_start to `on_end`.
    Scheduler *scheduler;
    Budget *budget;
    Study *study;
    Allocator *allocator;
    void (*on_progress)(Runner *runner); // called from several threads at once
    void (*on_end)(Runner *runner);      // called once, and last

    RunnerWorker *workers;
    size_t worker_count;
    atomic_size_t active_workers;
    atomic_size_t next_part;
    _Atomic int64_t progress; // in millionths of a part
    _Atomic int64_t failure;  // the first in the order of the parts, whichever came first in time
    atomic_bool is_cancelled;
};

// Returns false when memory runs out; then nothing will be called.
bool runner_start(Runner *runner);

// Has the work end after the current slices. Thread-safe, and may come before the start.
void runner_cancel(Runner *runner);

// From 0 to 1, and never less than before. Thread-safe.
double runner_progress(const Runner *runner);

// After `on_end`. It is SIM_UNFINISHED if the runner was cancelled.
SimStatus runner_status(const Runner *runner);

#endif
