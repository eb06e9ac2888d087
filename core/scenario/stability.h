// Finds the queues that would grow for as long as the traffic lasted. A run that ends in time can
// meet every limit on responses, and still describe a service that cannot last.
#ifndef STEPPOOL_CORE_SCENARIO_STABILITY_H
#define STEPPOOL_CORE_SCENARIO_STABILITY_H

#include "core/scenario/measurements.h"
#include "core/scenario/structure.h"

// `totals` are those of all the replications.
StationSet stability_growing_queues(const Measurements *totals, const Structure *structure);

// A bounded queue that is filling turns nothing away. Returns a station that is so overloaded that
// a longer run would miss the limit on failures, or NO_STATION.
int stability_deferred_failures(const Measurements *totals, const Structure *structure);

#endif
