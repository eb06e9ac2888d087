// Tasks that were listed or recorded, as opposed to generated. One step is a microsecond.
#ifndef STEPPOOL_CORE_SIM_RECORDING_H
#define STEPPOOL_CORE_SIM_RECORDING_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_RUN_TASKS = 10000000, SECOND_MICROS = 1000000 };
#define MAX_TASK_MICROS (INT64_C(30) * 24 * 3600 * 1000000)

typedef struct {
    int64_t at_micros;
    int64_t duration_micros; // from 1 to MAX_TASK_MICROS
} TimedTask;

// At least one task, in order of arrival, with the first at 0. The tasks are borrowed.
typedef struct {
    const TimedTask *tasks;
    size_t count;
} Recording;

#endif
