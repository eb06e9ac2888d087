// A workload from JSON: generated, or listed task by task.
#ifndef STEPPOOL_API_SIM_TRAFFIC_H
#define STEPPOOL_API_SIM_TRAFFIC_H

#include "api/json/fields.h"
#include "core/sim/workload.h"

// What a workload borrows. Empty when zeroed but for its allocator.
typedef struct {
    Allocator *allocator;
    ARRAY(Phase) phases;
    ARRAY(TimedTask) tasks;
} Traffic;

bool traffic_read(Traffic *traffic, json_t *object, Workload *workload, Problem *problem);
void traffic_clear(Traffic *traffic);

#endif
