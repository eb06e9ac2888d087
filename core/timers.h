// When each busy worker's task ends: a binary heap, soonest first, with ties in thread order.
// The owner reserves its room; nothing here allocates.
#ifndef STEPPOOL_CORE_TIMERS_H
#define STEPPOOL_CORE_TIMERS_H

#include <stdint.h>

#include "core/allocator.h"

#define NEVER INT64_MAX

typedef struct Worker Worker;

typedef struct {
    int64_t due;
    Worker *worker;
} TaskTimer;

typedef ARRAY(TaskTimer) TaskTimers;

// Adds a timer at the worker's `ends_at`.
void timers_add(TaskTimers *timers, Worker *worker);
Worker *timers_pop(TaskTimers *timers);

static inline int64_t timers_next_due(const TaskTimers *timers) {
    return timers->count > 0 ? timers->items[0].due : NEVER;
}

#endif
