// Takes the queueing out of recorded times. A scenario adds its own waits for threads, connections
// and cores, so those in the recording would count twice.
#ifndef STEPPOOL_API_STUDY_DRAFT_TRACE_QUEUEING_H
#define STEPPOOL_API_STUDY_DRAFT_TRACE_QUEUEING_H

#include "api/study/draft/draft.h"

enum { SAMPLE_BITS = 20, MAX_SAMPLE_TASKS = 1 << SAMPLE_BITS };

typedef struct {
    double micros; // without the delay from sharing cores, but with any wait in line
    double weight; // 1 if it found no line, and less the longer the line was
} OwnTime;

typedef struct {
    size_t peak_concurrency;
    double queued_micros; // of all tasks together
} Queueing;

// Sets each task's own time, by the draft's stations, and by its threads if they were given. There
// are at most MAX_SAMPLE_TASKS. Returns false when memory runs out.
bool queueing_remove(const Draft *draft, const TimedTask *tasks, size_t count, OwnTime *own_times,
                     Queueing *queueing);

#endif
