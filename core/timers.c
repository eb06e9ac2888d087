#include "core/timers.h"

#include <assert.h>

#include "core/workers.h"

enum { MAX_SEATS = 1 << 30 };

// A vacant seat is due at this time, which no clock reaches, plus the number of the next vacant
// seat. That chains them into a list, and keeps any two of them from a tie.
static const int64_t VACANT = NEVER - UINT32_MAX;

static int64_t *due_of(TaskTimers *timers, size_t seat) {
    return &timers->nodes[timers->seats + seat].due;
}

// Replays the matches from the seat up.
static void set_due(TaskTimers *timers, size_t seat, int64_t due) {
    TaskTimer *nodes = timers->nodes;
    TaskTimer winner = {due, seat};
    size_t node = timers->seats + seat;
    for (; node > 1; node /= 2) {
        nodes[node] = winner;
        TaskTimer rival = nodes[node ^ 1];
        size_t rival_wins = rival.due < winner.due;
        if (__builtin_expect(rival.due == winner.due, 0)) {
            Worker **workers = timers->workers;
            rival_wins = thread_compare(&workers[rival.seat]->id, &workers[winner.seat]->id) < 0;
        }
        winner.seat ^= (winner.seat ^ rival.seat) & -rival_wins; // `?:` would compile to a branch
        winner.due = rival.due < winner.due ? rival.due : winner.due;
    }
    nodes[node] = winner;
}

void timers_add(TaskTimers *timers, Worker *worker) {
    assert(timers->count < timers->seats);
    size_t seat = timers->first_vacant;
    timers->first_vacant = (uint32_t)(*due_of(timers, seat) - VACANT);
    timers->workers[seat] = worker;
    timers->is_stale = false;
    timers->count++;
    set_due(timers, seat, worker->ends_at);
}

Worker *timers_pop_due(TaskTimers *timers, int64_t now) {
    if (timers->is_stale) {
        timers->is_stale = false;
        set_due(timers, timers->first_vacant, *due_of(timers, timers->first_vacant));
    }
    if (timers_next_due(timers) > now) {
        return NULL;
    }
    size_t seat = timers->nodes[1].seat;
    Worker *worker = timers->workers[seat];
    timers->workers[seat] = NULL;
    *due_of(timers, seat) = VACANT + timers->first_vacant;
    timers->first_vacant = (uint32_t)seat;
    timers->is_stale = true;
    timers->count--;
    return worker;
}

void timers_refresh(TaskTimers *timers) {
    for (size_t seat = 0; seat < timers->seats; seat++) {
        if (timers->workers[seat]) {
            set_due(timers, seat, timers->workers[seat]->ends_at);
        }
    }
}

void timers_clear(TaskTimers *timers) {
    size_t seats = timers->seats;
    for (size_t seat = 0; seat < seats; seat++) {
        timers->nodes[seats + seat] = (TaskTimer){VACANT + (int64_t)seat + 1, seat};
        timers->workers[seat] = NULL;
    }
    for (size_t node = seats; node-- > 1;) {
        timers->nodes[node] = timers->nodes[2 * node];
    }
    timers->first_vacant = 0;
    timers->count = 0;
}

// The nodes and the workers share one block.
static size_t bytes_for(size_t seats) {
    return seats * (2 * sizeof(TaskTimer) + sizeof(Worker *));
}

void timers_destroy(TaskTimers *timers, Allocator *allocator) {
    deallocate(allocator, timers->nodes, bytes_for(timers->seats));
}

// Moves the timers to the smallest tree that seats `count`.
static bool reseat(TaskTimers *timers, Allocator *allocator, size_t count) {
    size_t seats = 1;
    while (seats < count) {
        seats *= 2;
    }
    TaskTimer *nodes = seats <= MAX_SEATS ? allocate(allocator, bytes_for(seats)) : NULL;
    if (!nodes) {
        return false;
    }
    TaskTimers moved = {nodes, (Worker **)(nodes + 2 * seats), .seats = (uint32_t)seats};
    timers_clear(&moved);
    for (size_t seat = 0; seat < timers->seats; seat++) {
        if (timers->workers[seat]) {
            timers_add(&moved, timers->workers[seat]);
        }
    }
    timers_destroy(timers, allocator);
    *timers = moved;
    return true;
}

bool timers_reserve(TaskTimers *timers, Allocator *allocator, size_t count) {
    return count <= timers->seats || reseat(timers, allocator, count);
}

void timers_trim(TaskTimers *timers, Allocator *allocator, size_t count) {
    if (count < timers->seats / 2) {
        reseat(timers, allocator, count);
    }
}
