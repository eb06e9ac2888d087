// Finds the minute whose arrivals fared worst: by the share that was lost, then by mean wait.
//
// A minute is kept only while some of its tasks are queued. They leave the queue in order, so a
// task that is not of the current minute is always of the oldest one kept.
#ifndef STEPPOOL_CORE_SIM_MINUTES_H
#define STEPPOOL_CORE_SIM_MINUTES_H

#include "core/allocator.h"
#include "core/sim/spread.h"

enum { MINUTE_MICROS = 60000000 };

typedef struct {
    Total wait_micros;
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
} Minutes;

static inline bool minutes_must_turn(const Minutes *minutes, int64_t at_micros) {
    return at_micros - minutes->current.start_micros >= MINUTE_MICROS;
}

// Makes this time's minute the current one. Every fate so far must have been counted. Returns false
// when memory runs out.
bool minutes_turn(Minutes *minutes, int64_t at_micros);

// For minutes_find.
Minute *minutes_oldest_waiting(Minutes *minutes);

// Where to count the fate of a task that arrived at this time.
static inline Minute *minutes_find(Minutes *minutes, int64_t at_micros) {
    return at_micros >= minutes->current.start_micros ? &minutes->current
                                                      : minutes_oldest_waiting(minutes);
}

// Call when every task has its fate. Of equals, the earliest is the worst.
Minute minutes_worst(Minutes *minutes);
void minutes_destroy(Minutes *minutes);

#endif
