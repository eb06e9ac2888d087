// What a pool must achieve, and the ways in which a run falls short of it.
#ifndef STEPPOOL_CORE_SIM_OBJECTIVE_H
#define STEPPOOL_CORE_SIM_OBJECTIVE_H

#include "core/sim/run.h"

// Inclusive limits; INFINITY where there is none.
typedef struct {
    double p99_wait_millis;
    double p99_response_millis;
    double mean_wait_millis;
    double lost_fraction; // tasks that ran on their callers included
} Objective;

typedef enum {
    VIOLATION_NONE,
    VIOLATION_OVERLOADED, // the queue only grows, so waits depend on how long the run is
    VIOLATION_LOST_FRACTION,
    VIOLATION_P99_WAIT,
    VIOLATION_MEAN_WAIT,
    VIOLATION_P99_RESPONSE,
    VIOLATION_COUNT,
} Violation;

// For VIOLATION_OVERLOADED, the figures are the pool's threads and the offered load.
typedef struct {
    Violation violation;
    double allowed;
    double got;
} RunMiss;

// In the order of Violation.
typedef struct {
    RunMiss items[VIOLATION_COUNT];
    size_t count;
} RunMisses;

// Whether even one thread would meet it, whatever the workload.
bool objective_is_empty(const Objective *objective, const Config *config);

// The share of tasks that `lost_fraction` limits.
double run_unserved_fraction(const RunResult *result);

// A run must be set up by this for the functions below to judge it exactly.
RunSetup objective_run_setup(const Objective *objective, const RunConfig *run_config);

// Whether the pool is overloaded by more than the objective lets it turn away.
bool objective_is_outgrown(const Objective *objective, const RunResult *result);

// Every way in which the run falls short. An outgrown pool misses, whatever its queue.
RunMisses objective_misses(const Objective *objective, const RunResult *result);

// The first way, for sizing, where an overload misses only with an unbounded queue.
RunMiss objective_first_miss(const Objective *objective, const RunResult *result);
Violation objective_judge(const Objective *objective, const RunResult *result);

// The same, but by the objective's limits alone, so never VIOLATION_OVERLOADED.
Violation objective_judge_limits(const Objective *objective, const RunResult *result);

#endif
