// Why a task was turned away, read from an executor's history.
#ifndef STEPPOOL_CORE_EXECUTOR_REJECTION_H
#define STEPPOOL_CORE_EXECUTOR_REJECTION_H

#include "core/executor/executor.h"

typedef enum {
    REJECTION_POOL_AND_QUEUE_FULL,
    REJECTION_QUEUE_FULL, // MANUAL, which never grows by itself
    REJECTION_SHUT_DOWN,
} RejectionReason;

extern const char *const REJECTION_REASON_NAMES[];

// It borrows from the executor, until that changes.
typedef struct {
    RejectionReason reason;
    EventType effect; // REJECTED, DISCARDED, CALLER_RAN or DROPPED
    const Config *config;
    const Occupancy *occupancy;
    const char *submitted_id;
    const char *dropped_id; // or NULL
} Rejection;

// Whether the task met the rejection policy or a shutdown. Under DISCARD_OLDEST two tasks do: the
// one submitted and the one dropped. For a task that was both, this tells of its own drop.
bool rejection_find(const Executor *executor, uint32_t task, Rejection *rejection);

#endif
