// A stable sort of tasks by time, which needs room for only half of them. It is a merge sort whose
// halves are bucket sorted.
#ifndef STEPPOOL_API_TRACE_SORT_H
#define STEPPOOL_API_TRACE_SORT_H

#include "core/sim/recording.h"

typedef struct {
    int64_t first_micros;
    int64_t last_micros;
} TimeRange;

// The least and greatest `at_micros` of one or more tasks, in any order.
TimeRange sort_time_range(const TimedTask *tasks, size_t count);

// Sorts by `at_micros` in linear time, and keeps ties in order, which qsort does not promise.
// `spare` has room for count / 2 tasks. No two times may be more than INT64_MAX apart.
void sort_tasks(TimedTask *tasks, size_t count, TimedTask *spare);

#endif
