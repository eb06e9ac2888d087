#ifndef STEPPOOL_API_TRACE_SORT_H
#define STEPPOOL_API_TRACE_SORT_H

#include "core/sim/recording.h"

// Sorts by `at_micros`, and keeps ties in order, which qsort does not promise. `spare` has room
// for count / 2 tasks. Tasks that are nearly in order take linear time.
void merge_sort_tasks(TimedTask *tasks, size_t count, TimedTask *spare);

#endif
