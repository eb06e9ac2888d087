// The tasks that wait, oldest first. Empty when zeroed. Every operation is amortised O(1), except
// removal by key, which is O(log n).
#ifndef STEPPOOL_CORE_POOL_QUEUE_H
#define STEPPOOL_CORE_POOL_QUEUE_H

#include "core/base/allocator.h"
#include "core/pool/event.h"

// Which task is popped: the oldest, the newest, or the oldest of those with the highest priority.
typedef enum { QUEUE_FIFO, QUEUE_LIFO, QUEUE_PRIORITY } QueueOrder;

extern const char *const QUEUE_ORDER_NAMES[];

typedef struct {
    ARRAY(Task) slots; // a removed task leaves a hole, which keeps its key for the binary search
    size_t head;       // the slots before this one have been popped
    size_t size;
    // Set it while the queue is empty. Only QUEUE_FIFO allows queue_remove and queue_next. With
    // QUEUE_PRIORITY the slots are a binary heap, and pushing and popping are O(log n).
    QueueOrder order;
    uint32_t pushed;
} TaskQueue;

// Makes room for one push. Cannot fail if the queue has ever been longer than it is now.
bool queue_reserve(TaskQueue *queue, Allocator *allocator);
void queue_push(TaskQueue *queue, const Task *task);
Task queue_pop(TaskQueue *queue);
bool queue_remove(TaskQueue *queue, int64_t key, Task *removed);
void queue_clear(TaskQueue *queue);

// The task after `previous`, or the oldest if that is NULL; NULL at the end.
const Task *queue_next(const TaskQueue *queue, const Task *previous);

#endif
