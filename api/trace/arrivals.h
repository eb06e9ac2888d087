// Turns stamped tasks into a Recording's: sorted by arrival, from 0, and at least 1 µs long.
#ifndef STEPPOOL_API_TRACE_ARRIVALS_H
#define STEPPOOL_API_TRACE_ARRIVALS_H

#include "api/trace/coarse.h"
#include "core/base/allocator.h"

typedef struct {
    TimedTask *tasks; // changed in place
    size_t count;
    bool stamps_are_ends;
    bool may_scatter;
    uint64_t seed;

    // What arranging found.
    Coarseness coarseness;
    size_t timeless_tasks;
} Arrangement;

// Borrows 8 bytes a task meanwhile. False without memory.
bool arrange_arrivals(Arrangement *arrangement, Allocator *allocator);

#endif
