// Turns stamped tasks into a Recording's: sorted by arrival, from 0, and at least 1 µs long.
#ifndef STEPPOOL_API_TRACE_ARRIVALS_H
#define STEPPOOL_API_TRACE_ARRIVALS_H

#include "core/allocator.h"
#include "core/sim/recording.h"

typedef struct {
    TimedTask *tasks; // changed in place
    size_t count;
    bool stamps_are_ends;
    bool may_scatter;
    uint64_t seed;
    int64_t scattered_micros; // set to the second or minute that stamps were scattered over
    size_t timeless_tasks;    // set to how many took 0 s, if whole-second durations made many do so
    size_t
        unscattered_tasks; // set to how many have whole seconds, if a few others prevent scattering
} Arrangement;

// Borrows 8 bytes a task meanwhile. False without memory.
bool arrange_arrivals(Arrangement *arrangement, Allocator *allocator);

#endif
