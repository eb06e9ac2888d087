// What the traffic asks of each station, worked out from mean times as if nothing ever queued or
// failed. So it does not depend on chance, and a collapse in one place does not distort it.
#ifndef STEPPOOL_CORE_SCENARIO_LOAD_H
#define STEPPOOL_CORE_SCENARIO_LOAD_H

#include "core/scenario/scenario.h"

enum { NO_INCIDENTS = -1 };

typedef struct {
    double shares[MAX_STATIONS]; // of each station's capacity; above 1, it cannot keep up
} Load;

// `rates` has each source's requests a second. The incidents at `at_micros` apply, unless that is
// NO_INCIDENTS. A caller's wait for several copies is estimated; with `is_lower_bound` it counts as
// the wait for one, and a wait that a time-out may cut counts as none.
Load load_estimate(const Scenario *scenario, const double *rates, int64_t at_micros,
                   bool is_lower_bound);

// Each station's highest share: at these rates, in an incident, or in a source's fastest phase.
Load load_at_peak(const Scenario *scenario, const double *rates);

// The requests a second of all sources at the busiest of those times, or 0 if none has phases.
double load_peak_rate(const Scenario *scenario, const double *rates);

// The station with the highest share, or NO_STATION if none has any.
int load_highest(const Load *load, const Scenario *scenario);

// What one replication would take if nothing failed.
typedef struct {
    double requests;
    double events;
    Load load; // outside incidents
    Load peak; // see load_at_peak
    double highest_share;
    double largest_request_events;
    int largest_request_source;
} Forecast;

Forecast load_forecast(const Scenario *scenario);

#endif
