// The search for a thread count that meets an objective while one fewer misses it.
#ifndef STEPPOOL_CORE_SIM_SIZING_H
#define STEPPOOL_CORE_SIM_SIZING_H

#include "core/sim/run.h"

// Inclusive limits; INFINITY where there is none.
typedef struct {
    double p99_wait_millis;
    double p99_response_millis;
    double mean_wait_millis;
    double lost_fraction; // tasks that ran on their callers included
} Objective;

typedef enum {
    MISS_NONE,
    MISS_OVERLOADED, // with an unbounded queue, where waits only depend on how long the run is
    MISS_LOST_FRACTION,
    MISS_P99_WAIT,
    MISS_MEAN_WAIT,
    MISS_P99_RESPONSE,
} Miss;

// Whether even one thread would meet it, whatever the workload.
bool objective_is_empty(const Objective *objective, const Config *config);

// The share of tasks that `lost_fraction` limits.
double result_unserved_fraction(const RunResult *result);

// The first way in which the result falls short. Its run must have been set up by search_next.
Miss objective_judge(const Objective *objective, const RunResult *result);

// The same, but by the objective's limits alone, so never MISS_OVERLOADED.
Miss objective_judge_limits(const Objective *objective, const RunResult *result);

// A bisection that leaves the runs to its caller. Both ends are always results that were seen, so
// the answer stands even where a bounded queue makes more threads do worse.
typedef struct {
    Objective objective;
    Scenario scenario;
    int64_t overloaded_threads; // this many, or fewer, cannot pass
    int64_t most_threads;       // more would change nothing, or are not allowed
    int64_t meeting_threads;    // 0 while none is known
    int64_t missing_threads;    // likewise
    RunResult meeting;
    RunResult missing;
} Search;

// `demand` is for the scenario's scale, with concurrency counted to MAX_CORE_THREADS at least.
void search_init(Search *search, const Objective *objective, const Scenario *scenario,
                 const Demand *demand);

// Sets up the next run to try, or returns false when the search is over.
bool search_next(const Search *search, RunSetup *setup);
void search_record(Search *search, const RunResult *result);

// About how many runs are still to come.
double search_runs_left(const Search *search);

#endif
