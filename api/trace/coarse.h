// Stamps that were rounded fake a burst at each step. This finds them, and scatters their tasks.
#ifndef STEPPOOL_API_TRACE_COARSE_H
#define STEPPOOL_API_TRACE_COARSE_H

#include <stdbool.h>

#include "core/sim/recording.h"

// What was found. Nothing when zeroed.
typedef struct {
    int64_t scattered_micros; // how far each task may have moved from its stamp
    int64_t burst_micros;     // a step of the shared stamps that scattering has not filled
    size_t whole_stamps;      // if nearly all are whole seconds, but the rest prevented scattering
} Coarseness;

// `spare` is as for sorting. Tasks that are not scattered keep their order.
Coarseness smooth_coarse_stamps(TimedTask *tasks, size_t count, uint64_t seed, TimedTask *spare);

// How many took 0 s, if whole-second durations made many do so.
size_t count_timeless_tasks(const TimedTask *tasks, size_t count);

#endif
