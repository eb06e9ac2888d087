// The arrival times of a source that has no users, one by one, under the scenario's load factor.
#ifndef STEPPOOL_CORE_SCENARIO_ENGINE_ARRIVALS_H
#define STEPPOOL_CORE_SCENARIO_ENGINE_ARRIVALS_H

#include "core/scenario/scenario.h"

typedef struct {
    const Source *source;
    double load_factor;
    Rng rng;
    int64_t count; // so far

    // Requests come at a rate of one on a scale of their own, which each phase stretches. So a
    // higher load factor brings the same pattern of requests closer together.
    double position;
    size_t phase;
    double phase_start_micros;
} ArrivalProcess;

// The next time, which never falls; INFINITY when there are no more.
double arrivals_next_micros(ArrivalProcess *process, const Ziggurat *ziggurat);

#endif
