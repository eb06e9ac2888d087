// A run: all the replications of one scenario, combined and judged. Replications may be added in
// any order, and the figures are the same.
#ifndef STEPPOOL_CORE_SCENARIO_RUN_H
#define STEPPOOL_CORE_SCENARIO_RUN_H

#include "core/base/statistics.h"
#include "core/scenario/engine/engine.h"
#include "core/scenario/structure.h"

// What each limit of an objective is compared with. A figure is NAN if no request gives one, and
// the recovery is INFINITY if there is none.
typedef struct {
    double values[LIMIT_COUNT];
} SourceMetrics;

typedef struct {
    Percentiles response;
    MicrosSum response_micros; // of all the successes
    Interval intervals[LIMIT_COUNT];
    // Of the replications. A response time is INFINITY if one had only failures.
    SourceMetrics worst;
    int64_t failing_seconds; // in which most requests failed, in the worst replication
} SourceResult;

typedef struct {
    Percentiles wait;
    double utilization;
    double load;      // the share of its capacity that the first attempts ask for; see load.h
    double peak_load; // the same during the worst incident or phase
    bool only_grows;  // its queue would grow for as long as the traffic lasted
} StationResult;

// How a station can be too small while the requests of a run do not show it.
typedef enum {
    HIDDEN_BY_CALLERS,    // arrivals run their own tasks, as if threads had no limit
    HIDDEN_IN_BACKGROUND, // it loses tasks that no caller waits for
    HIDDEN_BACKLOG,       // such tasks are still piled up when the traffic ends
    HIDDEN_BY_QUEUE,      // its queue took up tasks that would fail in a longer run
    HIDDEN_STUCK_CALLERS, // each task that it throws away stops a user or a thread for good
} Hiding;

// Ready when zeroed but for its scenario and bucket count. Belongs to one thread at a time.
typedef struct {
    const Scenario *scenario;
    int64_t bucket_count;

    Measurements totals;
    SourceMetrics *metrics;  // by replication, then by source
    double recovery_seconds; // in the worst replication; INFINITY for never
    WorstPeriod worst_minute;
    Deadlock deadlock; // the earliest
    int replications_done;
    int unrecovered_replications;
    int deadlock_replication;
    int deadlocked_replications;

    // Once all replications are in.
    SourceResult *sources;
    StationResult *stations;
    DeadlockRisk deadlock_risk;
    int bottleneck;      // or NO_STATION
    int self_blocking;   // where that risk came true, but time-outs ended the waits; or NO_STATION
    int hidden_overload; // a station, or NO_STATION
    Hiding hiding;       // of that overload
    double peak_rate;    // see load_peak_rate
} ScenarioRun;

// Adds an engine that has finished. Returns false when memory runs out.
bool scenario_run_add(ScenarioRun *run, const Engine *engine, Allocator *allocator);
void scenario_run_destroy(ScenarioRun *run, Allocator *allocator);

static inline bool scenario_run_is_complete(const ScenarioRun *run) {
    return run->replications_done == run->scenario->replications;
}

// Whether the replications so far break this limit of the source's objective.
bool scenario_run_misses(const ScenarioRun *run, int source, Limit limit);
bool scenario_run_misses_any(const ScenarioRun *run);

// The rest is for a complete run.

// The station to blame for a deadlock or for a queue that only grows, or NO_STATION.
int scenario_run_unstable_station(const ScenarioRun *run);
bool scenario_run_meets_objective(const ScenarioRun *run);

// The sum over all sources.
SourceCounts scenario_run_counts(const ScenarioRun *run);

// A count over all replications, as a rate.
double scenario_run_per_second(const ScenarioRun *run, int64_t count);
double scenario_run_failed_fraction(const ScenarioRun *run);
double scenario_run_wasted_fraction(const ScenarioRun *run);

// Of the tasks that a submit step handed over, the share that never succeeded.
double scenario_run_lost_background_fraction(const ScenarioRun *run);

// 0 with no requests.
double source_counts_failed_fraction(const SourceCounts *counts);

#endif
