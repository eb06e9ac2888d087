// The MANUAL model: threads are added by name, and a step works in phases.
#include "core/pool/model.h"

static void park(Pool *pool, Worker *worker) {
    worker->state = WORKER_IDLE;
    workers_park(&pool->workers, worker, worker->idle_since + pool->config.keep_alive_steps);
    workers_join(&pool->workers, SET_IDLE, worker);
}

static Worker *unpark(Pool *pool, Worker *worker) {
    workers_unpark(&pool->workers, worker);
    workers_leave(&pool->workers, SET_IDLE, worker);
    workers_leave(&pool->workers, SET_EXPIRED, worker);
    return worker;
}

static bool has_idle(const Pool *pool) {
    return workers_idle_count(&pool->workers) > 0;
}

static Worker *take_first_idle(Pool *pool) {
    return unpark(pool, workers_first(&pool->workers, SET_IDLE));
}

static bool is_above_core(const Pool *pool) {
    return pool->workers.size > pool->config.core_size;
}

static bool is_ready_for_clean_up(const Pool *pool) {
    return (pool->run_state == RUN_SHUTDOWN || pool->run_state == RUN_STOP) &&
           pool->queue.size == 0;
}

Refusal manual_add_thread(Pool *pool, ThreadId id) {
    if (pool->run_state != RUN_RUNNING) {
        return REFUSAL_SHUTDOWN_STARTED;
    }
    if (workers_find(&pool->workers, id)) {
        return REFUSAL_NAME_IN_USE;
    }
    if (pool->workers.size >= pool->config.max_size) {
        return REFUSAL_POOL_FULL;
    }
    park(pool, pool_add_worker(pool, id));
    return REFUSAL_NONE;
}

Refusal manual_shutdown_thread(Pool *pool, const char *name) {
    if (pool->run_state != RUN_RUNNING) {
        return REFUSAL_SHUTDOWN_STARTED;
    }
    Worker *worker = workers_find(&pool->workers, (ThreadId){.name = name});
    if (!worker) {
        return REFUSAL_NO_SUCH_THREAD;
    }
    if (worker->state == WORKER_STOPPING) {
        return REFUSAL_ALREADY_STOPPING;
    }
    if (worker->state == WORKER_IDLE) {
        pool_remove_worker(pool, unpark(pool, worker));
    } else {
        worker->state = WORKER_STOPPING;
        pool->stopping++;
        pool_emit(pool, EVENT_STOPPING, worker, NULL);
    }
    return REFUSAL_NONE;
}

static void submit(Pool *pool, const Task *task) {
    if (pool->run_state != RUN_RUNNING) {
        pool_emit(pool, EVENT_REJECTED, NULL, task);
    } else if (pool->queue.size == 0 && has_idle(pool)) {
        pool_start_task(pool, take_first_idle(pool), task);
    } else if (pool_queue_has_room(pool)) {
        pool_enqueue(pool, task);
    } else {
        pool_apply_policy(pool, task);
    }
}

static void end_tasks(Pool *pool) {
    for (Worker *worker; (worker = pool_end_due_task(pool));) {
        if (worker->state == WORKER_STOPPING) {
            pool->stopping--;
            pool_remove_worker(pool, worker);
        } else {
            park(pool, worker);
        }
    }
}

static void assign_queued_tasks(Pool *pool) {
    while (pool->queue.size > 0 && has_idle(pool)) {
        Task task = queue_pop(&pool->queue);
        pool_start_task(pool, take_first_idle(pool), &task);
    }
}

// A thread whose keep-alive has run out stays expired, however long the core size protects it.
static void retire_expired(Pool *pool) {
    Workers *workers = &pool->workers;
    while (workers_next_timeout(workers) <= pool->now) {
        Worker *worker = TAILQ_FIRST(&workers->timed);
        workers_cancel_timeout(workers, worker);
        workers_join(workers, SET_EXPIRED, worker);
    }
    for (Worker *worker; is_above_core(pool) && (worker = workers_last(workers, SET_EXPIRED));) {
        pool_remove_worker(pool, unpark(pool, worker));
    }
}

static void clean_up(Pool *pool) {
    while (is_ready_for_clean_up(pool) && has_idle(pool)) {
        pool_remove_worker(pool, take_first_idle(pool));
    }
}

static void tick(Pool *pool) {
    end_tasks(pool);
    assign_queued_tasks(pool);
    retire_expired(pool);
    clean_up(pool);
}

// Commands leave some work to the next step, so that step can have events with no timer due.
static bool has_work_pending(const Pool *pool) {
    if (is_ready_for_clean_up(pool)) {
        return has_idle(pool) || pool->workers.size == 0;
    }
    bool can_assign = pool->queue.size > 0 && has_idle(pool);
    bool has_expired = !RB_EMPTY(&pool->workers.sets[SET_EXPIRED]) ||
                       workers_next_timeout(&pool->workers) <= pool->now;
    return can_assign || (is_above_core(pool) && has_expired);
}

static int64_t next_due(const Pool *pool) {
    if (has_work_pending(pool)) {
        return pool->now + 1;
    }
    int64_t expiry = is_above_core(pool) ? workers_next_timeout(&pool->workers) : NEVER;
    return min_of(timers_next_due(&pool->workers.busy), expiry);
}

static bool has_future(const Pool *pool) {
    return next_due(pool) != NEVER;
}

static void configure(Pool *pool, const ConfigPatch *patch) {
    int64_t old_keep_alive = pool->config.keep_alive_steps;
    pool->config = config_patched(&pool->config, patch);
    if (pool->config.keep_alive_steps == old_keep_alive) {
        return;
    }
    // Parking each idle thread again, in its old order, gives it its new deadline.
    for (int64_t left = workers_idle_count(&pool->workers); left > 0; left--) {
        pool->counters.wake_ups++;
        park(pool, unpark(pool, TAILQ_FIRST(&pool->workers.parked)));
    }
}

const ModelOps MANUAL_OPS = {
    .submit = submit,
    .next_due = next_due,
    .has_future = has_future,
    .tick = tick,
    .configure = configure,
};
