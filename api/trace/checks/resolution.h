// Checks the resolution of a trace's times. Rounded timestamps fake a burst at each step, so tasks
// that share one are scattered at random within the step. Where that is not safe, the finding is
// only stored for a warning.
#ifndef STEPPOOL_API_TRACE_CHECKS_RESOLUTION_H
#define STEPPOOL_API_TRACE_CHECKS_RESOLUTION_H

#include <stdbool.h>

#include "core/sim/recording.h"

// What was found. Nothing when zeroed.
typedef struct {
    int64_t scattered_micros; // how far each task may have moved from its stamp
    int64_t burst_micros;     // a step of the shared stamps that scattering has not filled
    size_t whole_stamps;      // if nearly all are whole seconds, but the rest prevented scattering
} Resolution;

// `spare` is as for sorting. Tasks that are not scattered keep their order.
Resolution resolution_scatter(TimedTask *tasks, size_t count, uint64_t seed, TimedTask *spare);

// How many took 0 s, if whole-second durations made many do so.
size_t resolution_count_zero_durations(const TimedTask *tasks, size_t count);

#endif
