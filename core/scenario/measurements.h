// What a replication counts. Every figure is a whole number that is added up, or else a maximum, so
// the total of several replications does not depend on the order in which they end.
//
// Requests that arrive in the warm-up are left out, with all their tasks, except in the timeline.
#ifndef STEPPOOL_CORE_SCENARIO_MEASUREMENTS_H
#define STEPPOOL_CORE_SCENARIO_MEASUREMENTS_H

#include "core/base/histogram.h"
#include "core/scenario/station_graph.h"

typedef enum {
    FAILURE_NONE,
    FAILURE_TIMED_OUT,
    FAILURE_REJECTED,
    FAILURE_EXPIRED,
    FAILURE_RESOURCE_TIMED_OUT,
    FAILURE_STUCK,
    FAILURE_COUNT,
} Failure;

typedef struct {
    int64_t requests;
    int64_t attempts;
    int64_t outcomes[FAILURE_COUNT]; // FAILURE_NONE counts the successes
} SourceCounts;

// What can become of a task at a station.
typedef enum {
    COUNT_SUBMITTED,
    COUNT_STARTED, // it got a thread or a permit
    COUNT_COMPLETED,
    COUNT_REJECTED,
    COUNT_DISCARDED,
    COUNT_DROPPED,
    COUNT_CALLER_RAN,
    COUNT_EXPIRED, // it waited too long for a thread or a permit
    STATION_COUNT_KINDS,
} StationCount;

enum { QUARTERS = 4 };

typedef struct {
    int64_t counts[STATION_COUNT_KINDS];
    int64_t largest_size; // of a pool
    int64_t largest_queue;
    MicrosSum busy_micros; // from the warm-up to the end of the traffic

    // These tell whether the queue only grows, and include the warm-up.
    MicrosSum all_busy_micros;         // until the last task has ended
    MicrosSum queued_micros[QUARTERS]; // in each quarter of the traffic
    int64_t last_queue;                // at the end of the traffic
    int64_t shed;                      // tasks that it turned away during the traffic
    int64_t shed_lately;               // those in the last quarter
} StationCounts;

// A request counts where it arrived, and a wait where it began.
typedef struct {
    int64_t requests;
    int64_t succeeded;
    int64_t max_response_micros;
    MicrosSum response_micros;
} SourceBucket;

typedef struct {
    int64_t started;
    int64_t peak_queue;
    MicrosSum wait_micros;
    MicrosSum busy_micros;
} StationBucket;

// A circle of waits that never ends.
typedef struct {
    int64_t at_micros; // NEVER if there is none
    StationSet among;
} Deadlock;

// Belongs to one thread at a time.
typedef struct {
    const Scenario *scenario;
    int64_t bucket_count; // of the timeline; 0 for none
    int64_t bucket_micros;

    SourceCounts *sources;
    StationCounts *stations;
    MicrosSum *delay_micros; // of the successes; see measurements_delay
    SourceBucket *source_buckets;
    StationBucket *station_buckets;
    Histogram *histograms; // the responses of each source, then the waits at each station

    MicrosSum work_micros;    // of wait and compute steps
    MicrosSum wasted_micros;  // the part of it in tasks that ended after their callers had left
    int64_t background_tasks; // those that a submit step handed over
    int64_t background_successes;
    int64_t events;
} Measurements;

// Returns false when memory runs out. measurements_destroy must follow in any case.
bool measurements_init(Measurements *measurements, const Scenario *scenario, int64_t bucket_count,
                       Allocator *allocator);

// The histograms are most of the memory, so a finished run frees them early.
void measurements_free_histograms(Measurements *measurements, Allocator *allocator);

// Takes zeroed measurements too.
void measurements_destroy(Measurements *measurements, Allocator *allocator);

void measurements_add(Measurements *total, const Measurements *part);
void source_counts_add(SourceCounts *total, const SourceCounts *part);

// A delay's cause is the station where the time was spent queueing, or else this.
static inline int cause_of_earlier_attempts(const Scenario *scenario) {
    return scenario->station_count;
}

static inline MicrosSum *measurements_delay(const Measurements *measurements, int source,
                                            int cause) {
    return &measurements
                ->delay_micros[source * (measurements->scenario->station_count + 1) + cause];
}

static inline Histogram *measurements_waits(const Measurements *measurements, int station) {
    return &measurements->histograms[measurements->scenario->source_count + station];
}

#endif
