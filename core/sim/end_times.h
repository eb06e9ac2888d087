// The times at which running tasks end, as a heap with the soonest first.
#ifndef STEPPOOL_CORE_SIM_END_TIMES_H
#define STEPPOOL_CORE_SIM_END_TIMES_H

#include <stdint.h>

#include "core/base/allocator.h"

typedef ARRAY(int64_t) EndTimes;

static inline void end_times_sift_up(int64_t *heap, size_t gap, int64_t time) {
    for (; gap > 0 && time < heap[(gap - 1) / 2]; gap = (gap - 1) / 2) {
        heap[gap] = heap[(gap - 1) / 2];
    }
    heap[gap] = time;
}

// Room must have been reserved.
static inline void end_times_push(EndTimes *ends, int64_t time) {
    end_times_sift_up(ends->items, ends->count++, time);
}

// The last entry belongs near the bottom, so the gap goes to a leaf first, which takes no branches.
static inline int64_t end_times_pop(EndTimes *ends) {
    int64_t *heap = ends->items;
    int64_t soonest = heap[0];
    size_t last = --ends->count;
    size_t gap = 0;
    for (size_t child = 1; child < last; child = 2 * gap + 1) {
        child += heap[child + 1] < heap[child];
        heap[gap] = heap[child];
        gap = child;
    }
    end_times_sift_up(heap, gap, heap[last]);
    return soonest;
}

#endif
