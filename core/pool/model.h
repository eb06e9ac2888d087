// Private to the pool: what a model must decide, and the operations that all models share. Each
// operation updates the counters and emits its event.
#ifndef STEPPOOL_CORE_POOL_MODEL_H
#define STEPPOOL_CORE_POOL_MODEL_H

#include "core/base/minmax.h"
#include "core/pool/pool.h"

struct ModelOps {
    void (*submit)(Pool *pool, const Task *task);
    // The next step at which `tick` has work, or NEVER.
    int64_t (*next_due)(const Pool *pool);
    // Whether some later tick would cause an event.
    bool (*has_future)(const Pool *pool);
    // One step, with the clock already moved.
    void (*tick)(Pool *pool);
    void (*configure)(Pool *pool, const ConfigPatch *patch);
    // Follows shutdown and shutdownNow. May be NULL.
    void (*after_shutdown)(Pool *pool);
};

// manual.c
extern const ModelOps MANUAL_OPS;
Refusal manual_add_thread(Pool *pool, ThreadId id);
Refusal manual_shutdown_thread(Pool *pool, const char *name);

// jdk.c, which serves TOMCAT too
extern const ModelOps JDK_OPS;
void jdk_prestart(Pool *pool);
// What a thread does when its task has ended.
void jdk_after_task(Pool *pool, Worker *worker);

// lifecycle.c
Refusal lifecycle_shutdown(Pool *pool);
void lifecycle_shutdown_now(Pool *pool);
// Moves on to TIDYING and TERMINATED if their time has come.
void lifecycle_advance(Pool *pool);

// model.c

// For pool_emit.
void pool_send_event(Pool *pool, EventType type, const Worker *worker, const Task *task);
// Sends the events that a step held back, in thread order.
void pool_send_held_events(Pool *pool);

// `worker` and `task` may be NULL. An event that nobody wants is only counted.
static inline void pool_emit(Pool *pool, EventType type, const Worker *worker, const Task *task) {
    pool->counters.events[type]++;
    pool->counters.event_count++;
    if (pool->sink.receive && !(pool->sink.unwanted >> type & 1U)) {
        pool_send_event(pool, type, worker, task);
    }
}

Worker *pool_add_worker(Pool *pool, ThreadId id);
void pool_remove_worker(Pool *pool, Worker *worker);
void pool_start_task(Pool *pool, Worker *worker, const Task *task);
// Ends the next task that is due now, and returns its worker, free but in its old state. Call it
// until it returns NULL.
Worker *pool_end_due_task(Pool *pool);
bool pool_queue_has_room(const Pool *pool);
void pool_enqueue(Pool *pool, const Task *task);
void pool_apply_policy(Pool *pool, const Task *task);

#endif
