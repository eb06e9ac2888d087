// Timers that can be moved and cancelled, soonest first. Ties go by `order`, which is never equal.
// It is a binary heap, in which each timer knows its place. Empty when zeroed.
#ifndef STEPPOOL_CORE_SCENARIO_ENGINE_TIMER_HEAP_H
#define STEPPOOL_CORE_SCENARIO_ENGINE_TIMER_HEAP_H

#include <stdint.h>

#include "core/base/allocator.h"

// Embedded in its owner, which must not move while the timer is pending.
typedef struct {
    uint32_t place; // its index plus 1, or 0 when it is not pending
    uint32_t kind;  // the owner's to use
} Timer;

typedef struct {
    double due; // not negative
    uint64_t order;
    Timer *timer;
} TimerEntry;

typedef ARRAY(TimerEntry) TimerHeap;

// Adds the timer, or moves it if it is pending. Room for it must have been reserved.
void timer_heap_set(TimerHeap *heap, Timer *timer, double due, uint64_t order);

// Does nothing if the timer is not pending.
void timer_heap_cancel(TimerHeap *heap, Timer *timer);

#endif
