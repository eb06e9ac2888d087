#include "core/pool/queue.h"

#include <assert.h>
#include <stdlib.h>

const char *const QUEUE_ORDER_NAMES[] = {"FIFO", "LIFO", "PRIORITY", NULL};

static bool is_hole(const Task *slot) {
    return slot->duration_steps == 0;
}

static void compact(TaskQueue *queue) {
    size_t kept = 0;
    for (size_t i = queue->head; i < queue->slots.count; i++) {
        if (!is_hole(&queue->slots.items[i])) {
            queue->slots.items[kept++] = queue->slots.items[i];
        }
    }
    queue->head = 0;
    queue->slots.count = kept;
}

bool queue_reserve(TaskQueue *queue, Allocator *allocator) {
    if (queue->slots.count < queue->slots.capacity) {
        return true;
    }
    bool worth_compacting = queue->slots.count - queue->size > queue->size / 4;
    if (worth_compacting || !ARRAY_RESERVE(allocator, queue->slots, 1)) {
        compact(queue);
    }
    return queue->slots.count < queue->slots.capacity;
}

static bool goes_before(const Task *a, const Task *b) {
    return a->priority != b->priority ? a->priority > b->priority : a->sequence < b->sequence;
}

static void sift_up(Task *heap, size_t gap, Task task) {
    for (; gap > 0 && goes_before(&task, &heap[(gap - 1) / 2]); gap = (gap - 1) / 2) {
        heap[gap] = heap[(gap - 1) / 2];
    }
    heap[gap] = task;
}

// Out of line, so that the FIFO path is small enough to be inlined.
__attribute__((noinline)) static Task pop_highest(TaskQueue *queue) {
    Task *heap = queue->slots.items;
    Task highest = heap[0];
    size_t last = --queue->slots.count;
    size_t gap = 0;
    for (size_t child = 1; child < last; child = 2 * gap + 1) {
        child += child + 1 < last && goes_before(&heap[child + 1], &heap[child]);
        heap[gap] = heap[child];
        gap = child;
    }
    sift_up(heap, gap, heap[last]);
    return highest;
}

void queue_push(TaskQueue *queue, const Task *task) {
    assert(queue->slots.count < queue->slots.capacity);
    ARRAY_PUSH(queue->slots, *task);
    if (queue->order == QUEUE_PRIORITY) {
        queue->slots.items[queue->size].sequence = queue->pushed++;
        sift_up(queue->slots.items, queue->size, queue->slots.items[queue->size]);
    }
    queue->size++;
}

inline Task queue_pop(TaskQueue *queue) {
    assert(queue->size > 0);
    queue->size--;
    if (queue->order != QUEUE_FIFO) {
        return queue->order == QUEUE_LIFO ? queue->slots.items[--queue->slots.count]
                                          : pop_highest(queue);
    }
    while (is_hole(&queue->slots.items[queue->head])) {
        queue->head++;
    }
    return queue->slots.items[queue->head++];
}

static int compare_key(const void *key, const void *slot) {
    int64_t a = *(const int64_t *)key;
    int64_t b = ((const Task *)slot)->key;
    return (a > b) - (a < b);
}

bool queue_remove(TaskQueue *queue, int64_t key, Task *removed) {
    if (queue->size == 0) {
        return false;
    }
    size_t span = queue->slots.count - queue->head;
    Task *slot = bsearch(&key, queue->slots.items + queue->head, span, sizeof *slot, compare_key);
    if (!slot || is_hole(slot)) {
        return false;
    }
    *removed = *slot;
    slot->duration_steps = 0;
    queue->size--;
    if (queue->size < span / 2) {
        compact(queue);
    }
    return true;
}

void queue_clear(TaskQueue *queue) {
    queue->slots.count = queue->head = queue->size = 0;
}

const Task *queue_next(const TaskQueue *queue, const Task *previous) {
    size_t i = previous ? (size_t)(previous - queue->slots.items) + 1 : queue->head;
    for (; i < queue->slots.count; i++) {
        if (!is_hole(&queue->slots.items[i])) {
            return &queue->slots.items[i];
        }
    }
    return NULL;
}
