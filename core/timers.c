#include "core/timers.h"

#include <assert.h>

#include "core/workers.h"

static bool fires_before(const TaskTimer *a, const TaskTimer *b) {
    if (a->due == b->due) {
        return thread_compare(&a->worker->id, &b->worker->id) < 0;
    }
    return a->due < b->due;
}

static void sift_up(TaskTimer *heap, size_t gap, TaskTimer timer) {
    while (gap > 0 && fires_before(&timer, &heap[(gap - 1) / 2])) {
        heap[gap] = heap[(gap - 1) / 2];
        gap = (gap - 1) / 2;
    }
    heap[gap] = timer;
}

void timers_add(TaskTimers *timers, Worker *worker) {
    assert(timers->count < timers->capacity);
    sift_up(timers->items, timers->count++, (TaskTimer){worker->ends_at, worker});
}

// Sinks the gap to a leaf before placing the last timer, which belongs near the bottom anyway.
// That takes one comparison a level, and one that needs no branch.
Worker *timers_pop(TaskTimers *timers) {
    assert(timers->count > 0);
    TaskTimer *heap = timers->items;
    Worker *first = heap[0].worker;
    size_t last = --timers->count;
    size_t gap = 0;
    for (size_t child = 1; child < last; child = 2 * gap + 1) {
        child += fires_before(&heap[child + 1], &heap[child]);
        heap[gap] = heap[child];
        gap = child;
    }
    sift_up(heap, gap, heap[last]);
    return first;
}
