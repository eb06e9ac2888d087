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
} WorkloadStorage;

bool workload_read(WorkloadStorage *storage, json_t *object, Workload *workload, Problem *problem);
void workload_storage_free(WorkloadStorage *storage);

#endif
