// Which tasks wait for which: the part of a history that only nested tasks need. A wait names its
// task by id, since that task may be submitted later.
#ifndef STEPPOOL_CORE_EXECUTOR_WAITS_H
#define STEPPOOL_CORE_EXECUTOR_WAITS_H

#include "core/executor/names.h"
#include "core/pool/command.h"

enum { MAX_WAITS_PER_TASK = 100 };

// Waits and waiters are numbered from 1, and 0 is none.
typedef struct {
    const char *id; // of the awaited task
    uint32_t waiter;
    uint32_t previous; // the wait before this one for the same id
} Wait;

// A task that was submitted with waits.
typedef struct {
    uint32_t task;
    uint32_t first_wait; // an index
    uint32_t wait_count;
    uint32_t ids_before; // how many awaited ids there were before it
    uint32_t pending;    // waits that are not over
    uint32_t
        released_seq; // the event that ended the last of them; 0 if all were over at its submit
    struct {          // deadlock.c's own, and meaningless between its searches
        uint32_t parent;
        uint16_t next_wait;
        uint8_t mark;
    } search;
} Waiter;

typedef struct {
    ARRAY(Waiter) waiters; // by task number
    ARRAY(Wait) list;
    Names ids;
    ARRAY(uint32_t) last_wait; // by the number of an id
} Waits;

// Adds the newest task's waits, with none pending, and creates `*place` if it is NULL. Returns NULL
// when memory runs out; waits_truncate then removes what was added.
Waiter *waits_add(Waits **place, Allocator *allocator, uint32_t task, const IdList *ids);

// Forgets the waits of all but the first `task_count` tasks. With none left, frees `*place`.
void waits_truncate(Waits **place, Allocator *allocator, size_t task_count);

// NULL if the task has no waits. `waits` may be NULL.
Waiter *waits_find_waiter(const Waits *waits, uint32_t task);

// Valid until the waits change. `waiter` may be NULL.
IdList waits_ids(const Waits *waits, const Waiter *waiter);

// The waits for one id, newest first. They return NULL at the end.
const Wait *waits_first_for(const Waits *waits, const char *id);
const Wait *waits_next(const Waits *waits, const Wait *wait);

static inline Waiter *waits_waiter_of(const Waits *waits, const Wait *wait) {
    return &waits->waiters.items[wait->waiter - 1];
}

// Whether all its waits were over once the event `seq` had happened.
static inline bool waiter_is_released(const Waiter *waiter, int64_t seq) {
    return waiter->pending == 0 && waiter->released_seq <= seq;
}

#endif
