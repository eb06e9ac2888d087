// A *cohort* is the requests that arrive in one period. A cohort is judged, and forgotten, once all
// its requests have an outcome, so memory follows the requests in flight.
//
// A request counts in a chain of meters: its source's seconds, the seconds of all sources, and
// their minutes. The seconds tell when the service recovered, and the minutes what a total hides.
#ifndef STEPPOOL_CORE_SCENARIO_ENGINE_COHORT_H
#define STEPPOOL_CORE_SCENARIO_ENGINE_COHORT_H

#include "core/base/slab.h"
#include "core/scenario/scenario.h"

enum { COHORTS_PER_REQUEST = 3 };

typedef struct CohortMeter CohortMeter;

// It comes from a slab.
typedef struct Cohort {
    CohortMeter *meter;
    struct Cohort *wider; // the one that holds this period, in the next meter
    int64_t start_micros;
    double response_micros; // of the successes
    int32_t arrived;
    int32_t failed;
    int32_t references; // requests with no outcome, and the meter while this is its newest
} Cohort;

// The worst figures of any one period that had enough requests to tell.
typedef struct {
    double mean_response_micros;
    double failed_fraction;
} WorstPeriod;

// Ready when zeroed but for its period and `wider`.
struct CohortMeter {
    int64_t period_micros;
    CohortMeter *wider; // or NULL
    Cohort *newest;
    int64_t traffic_end_micros; // of the last period that had a request
    int64_t failing_end_micros; // of the last one in which most failed; 0 if there is none
    int64_t failing_periods;
    WorstPeriod worst;
};

Cohort *cohort_join(CohortMeter *meter, Slab *cohorts, int64_t now);

// `response_micros` is negative for a failure.
void cohort_count_outcome(Cohort *cohort, Slab *cohorts, int64_t response_micros);

// Call it when every request has an outcome.
void cohort_meter_finish(CohortMeter *meter, Slab *cohorts);

// For a finished meter of seconds. INFINITY if the failures last to the end.
double cohort_meter_recovery_seconds(const CohortMeter *meter, const Scenario *scenario);

#endif
