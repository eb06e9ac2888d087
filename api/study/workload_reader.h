// A workload from JSON: generated, or listed task by task.
#ifndef STEPPOOL_API_STUDY_WORKLOAD_READER_H
#define STEPPOOL_API_STUDY_WORKLOAD_READER_H

#include "api/base/fields.h"
#include "core/sim/workload.h"

// What a workload borrows. Empty when zeroed but for its allocator.
typedef struct {
    Allocator *allocator;
    ARRAY(RatePhase) phases;
    ARRAY(TimedTask) tasks;
    ARRAY(double) table; // of the durations
} WorkloadStorage;

bool workload_read(WorkloadStorage *storage, json_t *object, Workload *workload, Problem *problem);
void workload_storage_free(WorkloadStorage *storage);

// The parts that scenarios share. A storage holds one of each.
bool workload_read_durations(WorkloadStorage *storage, json_t *object, Durations *durations,
                             Problem *problem);
bool workload_read_arrivals(WorkloadStorage *storage, json_t *object, Arrivals *arrivals,
                            Problem *problem);

// Reads a list of milliseconds, named `name`, into `micros`, which has room for them.
bool workload_read_times(json_t *list, const char *name, double most_millis, double *micros,
                         Problem *problem);

#endif
