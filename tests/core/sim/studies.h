// Short ways to pose a study and work it through.
#ifndef STEPPOOL_TESTS_CORE_SIM_STUDIES_H
#define STEPPOOL_TESTS_CORE_SIM_STUDIES_H

#include "core/sim/study.h"

#define NO_OBJECTIVE ((Objective){INFINITY, INFINITY, INFINITY, 0})

RunConfig fixed_pool_scenario(int64_t threads, int64_t queue_capacity);
Workload poisson_workload(int64_t count, double rate_per_second, DurationKind kind,
                          double mean_micros);

// Up to `room` tasks with ties, bursts and pauses, in multiples of `unit_micros`.
Workload random_listed_workload(uint64_t *state, TimedTask *tasks, size_t room,
                                int64_t unit_micros);

// Prepares the study and does its parts in turn, up to the first failure. The caller destroys it.
SimStatus work_through(Study *study, Allocator *allocator);

// One run, which must finish.
RunResult simulate_once(const Workload *workload, RunConfig run_config);

#endif
