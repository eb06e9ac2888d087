// The last step of reading: turns tasks at their timestamps into a Recording's tasks. Those are
// sorted by arrival, begin at 0, and are at least 1 µs long. Coarse timestamps are scattered first.
#ifndef STEPPOOL_API_TRACE_NORMALIZE_H
#define STEPPOOL_API_TRACE_NORMALIZE_H

#include "api/trace/checks/resolution.h"
#include "core/base/allocator.h"

typedef struct {
    TimedTask *tasks; // changed in place; each is packed with its endpoint
    size_t count;
    bool stamps_are_ends;
    bool may_scatter;
    uint64_t seed;

    // The results.
    Resolution resolution;
    size_t zero_durations;
} Normalization;

// Borrows 8 bytes a task meanwhile. False without memory.
bool normalize_tasks(Normalization *normalization, Allocator *allocator);

#endif
