// A run feeds one workload to one pool. It is the same pool that a live executor uses, but its
// events are counted and not kept. The work is done in short slices, so the caller can pause or
// cancel it.
#ifndef STEPPOOL_CORE_SIM_RUN_H
#define STEPPOOL_CORE_SIM_RUN_H

#include "core/pool/pool.h"
#include "core/sim/demand.h"
#include "core/sim/worst_minute.h"

// With room above it for a task or a keep-alive: 146,000 years.
#define MAX_CLOCK_MICROS (INT64_C(1) << 62)

typedef struct {
    Config config; // legal, and JDK or TOMCAT
    Scale scale;
} RunConfig;

// Losses and waits count where their task arrived.
typedef struct {
    int64_t max_wait_micros;
    int32_t arrivals;
    int32_t losses;
    int32_t peak_threads;
    int32_t peak_busy_threads;
    int32_t peak_queue;
} Bucket;

// The buckets are borrowed, begin zeroed, and together reach to the run's end. So a timeline takes
// a second run, once the first has found that end.
typedef struct {
    Bucket *buckets;
    int64_t count; // 0 for no timeline
    int64_t bucket_micros;
} Timeline;

typedef struct {
    RunConfig run_config;
    Timeline timeline;
    // Comparing the run's percentiles with these limits gives an exact answer.
    int64_t wait_limit_micros;
    int64_t response_limit_micros;
} RunSetup;

typedef struct {
    RunSetup setup;
    Demand demand; // as scaled, with concurrency counted until it is past the pool's reach
    Counters counters;
    Percentiles wait;
    Percentiles response;
    Minute worst_minute;
    int64_t end_micros;
    double mean_pool_size;
    double mean_queue_size;
    double utilization;
    // Of the other seeds that a study tried, because this run meets its objective.
    int other_seeds;
    int missing_seeds;
} RunResult;

// Rejected, discarded or dropped.
int64_t run_lost(const RunResult *result);
double run_lost_fraction(const RunResult *result);

// As config_reachable_size, but a queue with room for every task of the run counts as unbounded.
int64_t run_reachable_size(const RunResult *result);
bool run_is_overloaded(const RunResult *result);

// Whether the arrivals stop too soon to show what the pool would do if they went on.
bool run_ends_early(const RunResult *result);

// Whether the worst minute is far worse than the metrics of the whole run suggest.
bool run_hides_spike(const RunResult *result);

// Whether tasks waited long in a JDK pool's queue while the pool could have had more threads.
bool run_queues_before_growing(const RunResult *result);

typedef struct {
    int64_t arrival_micros;
    int64_t duration_micros;
    int64_t start_micros;
} Start;

// Belongs to one thread at a time, and must not move.
typedef struct {
    RunSetup setup;
    TaskSource source;
    Pool pool;
    DemandMeter meter;
    WorstMinute minutes;
    int64_t buckets_begun;
    MicrosSum dropped_wait_micros;
    MicrosSum thread_micros; // the times of removals, less those of additions
    size_t start_count;
    Start starts[BATCH_TASKS]; // not counted yet
    Histogram waits;
    Histogram responses;
} Run;

// Returns false, with nothing to destroy, when memory runs out.
bool run_init(Run *run, const Workload *workload, const RunSetup *setup, Allocator *allocator);

// Does one slice of the work. `result` is written when that was the last.
SimStatus run_advance(Run *run, RunResult *result);

// Roughly how much is done, from 0 to 1.
double run_progress(const Run *run);
void run_destroy(Run *run);

#endif
