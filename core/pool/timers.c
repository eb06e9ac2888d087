#include "core/pool/timers.h"

#include <assert.h>

#include "core/pool/workers.h"

enum { MAX_SLOTS = 1 << 30 };

// A free slot is due at this time, which no clock reaches, plus the number of the next free
// slot. That chains them into a list, and keeps any two of them from a tie.
static const int64_t FREE_SLOT = NEVER - UINT32_MAX;

static int64_t *due_of(TaskTimers *timers, size_t slot) {
    return &timers->nodes[timers->slots + slot].due;
}

// Updates the path from the slot to the root.
static void set_due(TaskTimers *timers, size_t slot, int64_t due) {
    TaskTimer *nodes = timers->nodes;
    TaskTimer winner = {due, slot};
    size_t node = timers->slots + slot;
    for (; node > 1; node /= 2) {
        nodes[node] = winner;
        TaskTimer sibling = nodes[node ^ 1];
        size_t sibling_wins = sibling.due < winner.due;
        if (__builtin_expect(sibling.due == winner.due, 0)) {
            Worker **workers = timers->workers;
            sibling_wins =
                thread_compare(&workers[sibling.slot]->id, &workers[winner.slot]->id) < 0;
        }
        winner.slot ^=
            (winner.slot ^ sibling.slot) & -sibling_wins; // `?:` would compile to a branch
        winner.due = sibling.due < winner.due ? sibling.due : winner.due;
    }
    nodes[node] = winner;
}

void timers_add(TaskTimers *timers, Worker *worker) {
    assert(timers->count < timers->slots);
    size_t slot = timers->first_free;
    timers->first_free = (uint32_t)(*due_of(timers, slot) - FREE_SLOT);
    timers->workers[slot] = worker;
    worker->timer_slot = (uint32_t)slot;
    timers->is_stale = false;
    timers->count++;
    set_due(timers, slot, worker->ends_at);
}

Worker *timers_pop_due(TaskTimers *timers, int64_t now) {
    if (timers->is_stale) {
        timers->is_stale = false;
        set_due(timers, timers->first_free, *due_of(timers, timers->first_free));
    }
    if (timers_next_due(timers) > now) {
        return NULL;
    }
    size_t slot = timers->nodes[1].slot;
    Worker *worker = timers->workers[slot];
    timers->workers[slot] = NULL;
    *due_of(timers, slot) = FREE_SLOT + timers->first_free;
    timers->first_free = (uint32_t)slot;
    timers->is_stale = true;
    timers->count--;
    return worker;
}

void timers_move(TaskTimers *timers, const Worker *worker) {
    assert(!timers->is_stale && timers->workers[worker->timer_slot] == worker);
    set_due(timers, worker->timer_slot, worker->ends_at);
}

void timers_clear(TaskTimers *timers) {
    size_t slots = timers->slots;
    for (size_t slot = 0; slot < slots; slot++) {
        timers->nodes[slots + slot] = (TaskTimer){FREE_SLOT + (int64_t)slot + 1, slot};
        timers->workers[slot] = NULL;
    }
    for (size_t node = slots; node-- > 1;) {
        timers->nodes[node] = timers->nodes[2 * node];
    }
    timers->first_free = 0;
    timers->count = 0;
}

// The nodes and the workers share one block.
static size_t bytes_for(size_t slots) {
    return slots * (2 * sizeof(TaskTimer) + sizeof(Worker *));
}

void timers_destroy(TaskTimers *timers, Allocator *allocator) {
    allocator_free(allocator, timers->nodes, bytes_for(timers->slots));
}

// Moves the timers to the smallest tree with `count` slots.
static bool resize(TaskTimers *timers, Allocator *allocator, size_t count) {
    size_t slots = 1;
    while (slots < count) {
        slots *= 2;
    }
    TaskTimer *nodes = slots <= MAX_SLOTS ? allocator_alloc(allocator, bytes_for(slots)) : NULL;
    if (!nodes) {
        return false;
    }
    TaskTimers moved = {nodes, (Worker **)(nodes + 2 * slots), .slots = (uint32_t)slots};
    timers_clear(&moved);
    for (size_t slot = 0; slot < timers->slots; slot++) {
        if (timers->workers[slot]) {
            timers_add(&moved, timers->workers[slot]);
        }
    }
    timers_destroy(timers, allocator);
    *timers = moved;
    return true;
}

bool timers_reserve(TaskTimers *timers, Allocator *allocator, size_t count) {
    if (count <= timers->slots) {
        return true;
    }
    return resize(timers, allocator, count);
}

void timers_trim(TaskTimers *timers, Allocator *allocator, size_t count) {
    if (count < timers->slots / 2) {
        resize(timers, allocator, count);
    }
}
