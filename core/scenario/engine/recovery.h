// Finds the last second in which most of the arriving requests failed. A second is judged, and
// forgotten, once all its requests have an outcome, so memory follows the requests in flight.
#ifndef STEPPOOL_CORE_SCENARIO_ENGINE_RECOVERY_H
#define STEPPOOL_CORE_SCENARIO_ENGINE_RECOVERY_H

#include "core/base/slab.h"
#include "core/scenario/scenario.h"

typedef struct RecoveryMeter RecoveryMeter;

// The requests that arrived in one second. It comes from a slab.
typedef struct Cohort {
    RecoveryMeter *meter;
    struct Cohort *whole; // the same second in the meter's `whole`, if it has one
    int32_t second;
    int32_t arrived;
    int32_t failed;
    int32_t references; // requests with no outcome, and the meter while this is its newest
} Cohort;

// Ready when zeroed but for `whole`.
struct RecoveryMeter {
    RecoveryMeter *whole; // for a source's meter, the one that counts all sources; else NULL
    Cohort *newest;
    int32_t traffic_end; // of the last second that had a request
    int32_t failing_end; // of the last second in which most failed; 0 if there is none
};

// Counts a request, and takes up to two cohorts from the slab.
Cohort *recovery_count_arrival(RecoveryMeter *meter, Slab *cohorts, int64_t now);
void recovery_count_outcome(Cohort *cohort, Slab *cohorts, bool has_failed);

// Call it once, when every request has an outcome. INFINITY if the failures last to the end.
double recovery_seconds(RecoveryMeter *meter, Slab *cohorts, const Scenario *scenario);

#endif
