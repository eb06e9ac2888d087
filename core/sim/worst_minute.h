// Finds the minute whose arrivals were served worst: by the share that was lost, then by mean wait.
//
// A minute is kept only while some of its tasks are queued. They leave the queue in order, so a
// task that is not of the current minute is always of the oldest one kept.
#ifndef STEPPOOL_CORE_SIM_WORST_MINUTE_H
#define STEPPOOL_CORE_SIM_WORST_MINUTE_H

#include "core/base/allocator.h"
#include "core/base/histogram.h"

enum { MINUTE_MICROS = 60000000 };

typedef struct {
    MicrosSum wait_micros;
    int64_t start_micros;
    int64_t max_wait_micros;
    int32_t arrivals;
    int32_t started;
    int32_t lost;
    int32_t caller_ran;
} Minute;

double minute_lost_fraction(const Minute *minute);

// Ready when zeroed but for its allocator.
typedef struct {
    Allocator *allocator;
    Minute current;
    Minute worst;
    ARRAY(Minute) waiting;
    size_t oldest; // the places before this one are free
} WorstMinute;

static inline bool worst_minute_is_over(const WorstMinute *minutes, int64_t at_micros) {
    return at_micros - minutes->current.start_micros >= MINUTE_MICROS;
}

// Makes this time's minute the current one. Every start and loss so far must have been counted.
// Returns false when memory runs out.
bool worst_minute_advance(WorstMinute *minutes, int64_t at_micros);

// For worst_minute_find.
Minute *worst_minute_oldest_open(WorstMinute *minutes);

// Where to count the start or loss of a task that arrived at this time.
static inline Minute *worst_minute_find(WorstMinute *minutes, int64_t at_micros) {
    return at_micros >= minutes->current.start_micros ? &minutes->current
                                                      : worst_minute_oldest_open(minutes);
}

// Call when every task has started or been lost. Of equals, the earliest is the worst.
Minute worst_minute_result(WorstMinute *minutes);
void worst_minute_destroy(WorstMinute *minutes);

#endif
