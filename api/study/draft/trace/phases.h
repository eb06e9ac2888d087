// Describes when tasks arrived by a few phases, each at a steady rate.
#ifndef STEPPOOL_API_STUDY_DRAFT_TRACE_PHASES_H
#define STEPPOOL_API_STUDY_DRAFT_TRACE_PHASES_H

#include "api/study/draft/draft.h"

// It begins where the one before it ends.
typedef struct {
    size_t end_task;
    double micros; // above 0
} Phase;

typedef struct {
    Phase items[MAX_DRAFT_PHASES];
    size_t count;
} Phases;

// The tasks must not all arrive at once. Returns false when memory runs out.
bool phases_find(const TimedTask *tasks, size_t count, Allocator *allocator, Phases *phases);

// How much more the arrivals vary, over periods of about `period_micros`, than random ones at the
// phases' rates would: the index of dispersion. It is about 1 where the phases tell all.
double phases_dispersion(const Phases *phases, const TimedTask *tasks, double period_micros);

#endif
