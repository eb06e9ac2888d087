#include <assert.h>
#include <stdlib.h>

#include "core/pool/model.h"

void pool_send_event(Pool *pool, EventType type, const Worker *worker, const Task *task) {
    assert(!pool->holds_events || pool->held.count < pool->held.capacity);
    Event unheld;
    Event *event = pool->holds_events ? &pool->held.items[pool->held.count++] : &unheld;
    event->type = type;
    event->run_state = pool->run_state;
    event->step = pool->now;
    event->thread = worker ? worker->id : (ThreadId){0};
    event->task = task ? *task : (Task){0};
    if (!pool->holds_events) {
        pool->sink.receive(pool->sink.context, event);
    }
}

static bool ends_task(const Event *event) {
    return event->type == EVENT_COMPLETED || event->type == EVENT_INTERRUPTED ||
           event->type == EVENT_FAILED;
}

// A thread has at most two events in a step: the end of its task, then what it does next.
static int compare_events(const void *left, const void *right) {
    const Event *a = left;
    const Event *b = right;
    int order = thread_compare(&a->thread, &b->thread);
    return order != 0 ? order : ends_task(b) - ends_task(a);
}

void pool_send_held_events(Pool *pool) {
    Event *events = pool->held.items;
    size_t count = pool->held.count;
    bool one_thread =
        count < 2 || (count == 2 && events[0].thread.number == events[1].thread.number);
    if (!one_thread) {
        qsort(events, count, sizeof *events, compare_events);
    }
    for (size_t i = 0; i < count; i++) {
        pool->sink.receive(pool->sink.context, &events[i]);
    }
    pool->held.count = 0;
}

Worker *pool_add_worker(Pool *pool, ThreadId id) {
    Worker *worker = workers_add(&pool->workers, id, pool->now);
    pool->counters.largest_pool_size = max_of(pool->counters.largest_pool_size, pool->workers.size);
    pool_emit(pool, EVENT_THREAD_ADDED, worker, NULL);
    return worker;
}

void pool_remove_worker(Pool *pool, Worker *worker) {
    pool_emit(pool, EVENT_REMOVED, worker, NULL);
    workers_remove(&pool->workers, worker);
}

void pool_start_task(Pool *pool, Worker *worker, const Task *task) {
    worker->state = WORKER_RUNNING;
    worker->is_cut_short = false;
    worker->end_event = EVENT_COMPLETED;
    worker->task = *task;
    if (task->duration_steps == TASK_OPEN) {
        workers_open(&pool->workers, worker);
    } else {
        worker->ends_at = pool->now + task->duration_steps;
        timers_add(&pool->workers.busy, worker);
    }
    pool_emit(pool, EVENT_STARTED, worker, task);
}

Worker *pool_end_due_task(Pool *pool) {
    Worker *worker = timers_pop_due(&pool->workers.busy, pool->now);
    if (worker) {
        worker->idle_since = pool->now;
        pool_emit(pool, (EventType)worker->end_event, worker, &worker->task);
    }
    return worker;
}

bool pool_queue_has_room(const Pool *pool) {
    int64_t capacity = pool->config.queue_capacity;
    return capacity == QUEUE_UNBOUNDED || (int64_t)pool->queue.size < capacity;
}

void pool_enqueue(Pool *pool, const Task *task) {
    queue_push(&pool->queue, task);
    Counters *counters = &pool->counters;
    counters->largest_queue_size = max_of(counters->largest_queue_size, (int64_t)pool->queue.size);
    pool_emit(pool, EVENT_QUEUED, NULL, task);
}

void pool_apply_policy(Pool *pool, const Task *task) {
    switch (pool->config.policy) {
    case POLICY_ABORT:
        pool_emit(pool, EVENT_REJECTED, NULL, task);
        break;
    case POLICY_DISCARD:
        pool_emit(pool, EVENT_DISCARDED, NULL, task);
        break;
    case POLICY_CALLER_RUNS:
        pool_emit(pool, EVENT_CALLER_RAN, NULL, task);
        break;
    case POLICY_DISCARD_OLDEST: {
        Task oldest = queue_pop(&pool->queue);
        pool_emit(pool, EVENT_DROPPED, NULL, &oldest);
        pool_enqueue(pool, task);
        break;
    }
    }
}
