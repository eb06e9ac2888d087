#include "core/pool/queue.h"

#include <assert.h>
#include <stdlib.h>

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

void queue_push(TaskQueue *queue, const Task *task) {
    assert(queue->slots.count < queue->slots.capacity);
    ARRAY_PUSH(queue->slots, *task);
    queue->size++;
}

Task queue_pop(TaskQueue *queue) {
    assert(queue->size > 0);
    while (is_hole(&queue->slots.items[queue->head])) {
        queue->head++;
    }
    queue->size--;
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
