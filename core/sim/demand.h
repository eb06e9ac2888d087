// Measures the demand of a workload: its tasks, its offered load and its peak concurrency. These do
// not depend on any pool. They show when a pool is overloaded, and bound the search for its size.
#ifndef STEPPOOL_CORE_SIM_DEMAND_H
#define STEPPOOL_CORE_SIM_DEMAND_H

#include "core/base/histogram.h"
#include "core/sim/end_times.h"
#include "core/sim/workload.h"

typedef struct {
    int64_t tasks;
    int64_t span_micros; // from the first arrival to the last
    MicrosSum duration_micros;
    int64_t peak_concurrency; // with unlimited threads; once past the meter's cap, a lower bound
} Demand;

// The threads that the tasks would keep busy on average, or NAN if they all come at once.
double demand_offered_load(const Demand *demand);

// Whether both the offered load and the peak concurrency are above `threads`.
bool demand_overloads(const Demand *demand, int64_t threads);

// The fewest threads that keep up if such traffic goes on, or 0 if the tasks all come at once.
double demand_lasting_threads(const Demand *demand);

// Ready when zeroed but for its allocator and its cap.
typedef struct {
    Allocator *allocator;
    int64_t concurrency_cap;
    Demand demand;
    EndTimes ends; // of the tasks that were running at the last arrival
} DemandMeter;

// Takes from 1 to BATCH_TASKS tasks. Returns false when memory runs out.
bool demand_meter_add(DemandMeter *meter, const TimedTask *tasks, size_t count);

// Measures one slice of the source.
SimStatus demand_meter_advance(DemandMeter *meter, TaskSource *source);
void demand_meter_destroy(DemandMeter *meter);

#endif
