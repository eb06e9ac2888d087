// Finds running tasks whose waits can never be over, however the open tasks end and whatever tasks
// are still to be submitted.
#ifndef STEPPOOL_CORE_EXECUTOR_DEADLOCK_H
#define STEPPOOL_CORE_EXECUTOR_DEADLOCK_H

#include "core/executor/history.h"
#include "core/pool/pool.h"

// The first that applies is reported.
typedef enum {
    DEADLOCK_NONE,
    DEADLOCK_CIRCLE,     // running tasks wait for each other
    DEADLOCK_STARVATION, // they wait for queued tasks, and hold every thread that could take one
    DEADLOCK_LOST_TASK,  // they wait for a lost task, which is a hang but no deadlock
} DeadlockKind;

enum { DEADLOCK_MAX_LISTED = 100 };

// Two task numbers.
typedef struct {
    uint32_t task;
    uint32_t awaited;
} EndlessWait;

typedef struct {
    DeadlockKind kind;
    int64_t work;                           // the threads and waits that the search looked at
    size_t count;                           // of which only the first are listed
    EndlessWait waits[DEADLOCK_MAX_LISTED]; // a circle in its order; else one a task, oldest first
} LiveDeadlock;

// `pool` is the history's own, or a replay of it. It looks only at threads whose task has no set
// end, and at their waits. It needs no memory, but writes notes in the history's waiters.
void deadlock_search(const Pool *pool, const History *history, LiveDeadlock *found);

static inline bool deadlock_is_real(const LiveDeadlock *deadlock) {
    return deadlock->kind == DEADLOCK_CIRCLE || deadlock->kind == DEADLOCK_STARVATION;
}

#endif
