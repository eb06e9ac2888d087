// Runs a piece of work on every core. The work comes in rounds, and a round in parts that can be
// done in any order. One worker for each core takes the parts in turn. A worker goes to the back of
// the simulation queue after a short time slice, so huge work delays small work only by
// milliseconds.
#ifndef STEPPOOL_API_STUDY_RUNNER_H
#define STEPPOOL_API_STUDY_RUNNER_H

#include <pthread.h>

#include "api/base/budget.h"
#include "api/base/scheduler.h"
#include "core/sim/workload.h"

typedef struct {
    size_t part_count; // 0 when the work is done
    double share;      // of the work that is left, as a guess from 0 to 1
} Round;

// What the runner needs of the work. Parts of one round run at the same time, on any threads. A
// part's memory begins zeroed, and is used again for the worker's next part.
typedef struct {
    size_t part_bytes;
    // Called while no part is under way. Returns SIM_FINISHED, or a failure that ends the work.
    SimStatus (*plan_round)(void *work, Round *round);
    void (*begin_part)(void *part, void *work, size_t index, Allocator *allocator);
    // Does about 50 microseconds of the part.
    SimStatus (*advance_part)(void *part);
    double (*part_progress)(const void *part);
    // Optional. Takes the status that ended a part, and may change it. One thread at a time calls
    // it, so it may write to the work and use the runner's allocator.
    SimStatus (*collect_part)(void *part, SimStatus status);
    // Gives back the memory of a part that was begun, whether it finished or not.
    void (*end_part)(void *part);
} WorkOps;

typedef struct Runner Runner;

// Begins zeroed but for what its owner sets, and must not move.
struct Runner {
    // Set by the owner. The runner has the work and the allocator from runner_start to `on_end`.
    Scheduler *scheduler;
    Budget *budget;
    const WorkOps *ops; // NULL for no work
    void *work;
    Allocator *allocator;
    void (*on_progress)(Runner *runner); // called from several threads at once
    void (*on_end)(Runner *runner);      // called once, and last
    bool never_yields;                   // where there are no requests to give the core to

    // Constant during a round.
    Round round;
    double part_weight; // what one part adds to `progress`
    char *workers;
    size_t worker_count;

    pthread_mutex_t collecting; // held around collect_part
    atomic_size_t active_workers;
    atomic_size_t next_part;
    _Atomic int64_t progress; // in units of 1e-15
    _Atomic int64_t failure;  // the first in the order of the parts, whichever came first in time
    atomic_bool is_cancelled;
};

// Returns false if the work has ended already, which runner_status explains. Then nothing is
// called.
bool runner_start(Runner *runner);

// Has the work end after the current slices. Thread-safe, and may come before the start.
void runner_cancel(Runner *runner);

// From 0 to 1, and never less than before. Thread-safe.
double runner_progress(const Runner *runner);

// After the end. It is SIM_UNFINISHED if the runner was cancelled.
SimStatus runner_status(const Runner *runner);

#endif
