// When each busy worker's task ends: soonest first, with ties in thread order. Empty when zeroed.
//
// It is a tournament tree. Each timer has a slot, which is a leaf of a complete binary tree, and
// each inner node holds the sooner of its two children. A change updates the nodes on one path to
// the root. Unlike in a heap, that path is known beforehand, so no branch is mispredicted.
#ifndef STEPPOOL_CORE_POOL_TIMERS_H
#define STEPPOOL_CORE_POOL_TIMERS_H

#include <stdint.h>

#include "core/base/allocator.h"

#define NEVER INT64_MAX

typedef struct Worker Worker;

typedef struct {
    int64_t due;
    size_t slot;
} TaskTimer;

typedef struct {
    TaskTimer *nodes; // the root is at 1, the children of n at 2n and 2n + 1, and the slots last
    Worker **workers; // by slot; NULL where it is free
    uint32_t slots;   // 0 or a power of two
    uint32_t first_free;
    uint32_t count;
    bool is_stale; // the nodes above `first_free` are not updated yet
} TaskTimers;

// Makes room for `count` timers in all, so that adding them cannot fail.
bool timers_reserve(TaskTimers *timers, Allocator *allocator, size_t count);
// Gives back the room beyond that for `count` timers, if that is most of it.
void timers_trim(TaskTimers *timers, Allocator *allocator, size_t count);
void timers_clear(TaskTimers *timers);
void timers_destroy(TaskTimers *timers, Allocator *allocator);

// Adds a timer at the worker's `ends_at`.
void timers_add(TaskTimers *timers, Worker *worker);
// Removes the first timer that is due by `now`. Call it until it returns NULL, with nothing but
// timers_add in between: a worker that goes straight to its next task then keeps its slot, and its
// path is updated once, not twice.
Worker *timers_pop_due(TaskTimers *timers, int64_t now);

// Moves the worker's timer, after its `ends_at` has changed.
void timers_move(TaskTimers *timers, const Worker *worker);

static inline int64_t timers_next_due(const TaskTimers *timers) {
    return timers->count > 0 ? timers->nodes[1].due : NEVER;
}

#endif
