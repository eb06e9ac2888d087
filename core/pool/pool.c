#include "core/pool/pool.h"

#include <assert.h>

#include "core/pool/model.h"

enum { EVENTS_PER_THREAD_STEP = 2, RUN_STATE_EVENTS = 3 };

static bool reserve_threads(Pool *pool, int64_t extra) {
    int64_t size = pool->workers.size + extra;
    size_t events = (size_t)size * EVENTS_PER_THREAD_STEP;
    if (size <= pool->workers.allocated && events <= pool->held.capacity) {
        return true;
    }
    if (!workers_reserve(&pool->workers, pool->allocator, extra)) {
        return false;
    }
    return ARRAY_RESERVE(pool->allocator, pool->held, events);
}

bool pool_init(Pool *pool, const Config *config, Allocator *allocator, EventSink sink) {
    *pool = (Pool){.allocator = allocator, .sink = sink};
    workers_init(&pool->workers);
    if (config->model == MODEL_TOMCAT && !reserve_threads(pool, config->core_size)) {
        pool_destroy(pool);
        return false;
    }
    pool_reset(pool, config);
    return true;
}

void pool_destroy(Pool *pool) {
    workers_destroy(&pool->workers, pool->allocator);
    ARRAY_FREE(pool->allocator, pool->queue.slots);
    ARRAY_FREE(pool->allocator, pool->held);
}

void pool_reset(Pool *pool, const Config *config) {
    workers_clear(&pool->workers);
    queue_clear(&pool->queue);
    pool->config = *config;
    pool->ops = config->model == MODEL_MANUAL ? &MANUAL_OPS : &JDK_OPS;
    pool->run_state = RUN_RUNNING;
    pool->now = pool->in_flight = 0;
    pool->stopping = 0;
    pool->terminates_at = NEVER;
    pool->counters = (Counters){0};
    if (config->model == MODEL_TOMCAT) {
        jdk_prestart(pool);
    }
}

static int64_t threads_missing(const Pool *pool, int64_t wanted) {
    return max_of(wanted - pool->workers.size, 0);
}

// The most threads that the command could create.
static int64_t thread_bound(const Pool *pool, const Command *command) {
    bool on_demand = pool->config.model != MODEL_MANUAL;
    switch (command->op) {
    case OP_ADD_THREAD:
        return 1;
    case OP_SUBMIT_TASK:
        return on_demand;
    case OP_PRESTART:
        return threads_missing(pool, pool->config.core_size);
    case OP_CONFIGURE:
        if (!on_demand || !config_patch_has(&command->patch, SETTING_CORE_SIZE)) {
            return 0;
        }
        return min_of(threads_missing(pool, command->patch.values.core_size),
                      (int64_t)pool->queue.size);
    default:
        return 0;
    }
}

bool pool_reserve(Pool *pool, const Command *command) {
    if (!reserve_threads(pool, thread_bound(pool, command))) {
        return false;
    }
    if (command->op == OP_SUBMIT_TASK) {
        return queue_reserve(&pool->queue, pool->allocator);
    }
    return true;
}

// A recorded command reserved at most one thread more than it made.
void pool_trim(Pool *pool) {
    int64_t most = pool->counters.largest_pool_size + 1;
    workers_trim(&pool->workers, pool->allocator, most);
    ARRAY_TRIM(pool->allocator, pool->held, (size_t)most * EVENTS_PER_THREAD_STEP);
}

static int64_t next_due(const Pool *pool) {
    return min_of(pool->ops->next_due(pool), pool->terminates_at);
}

// Each thread may end its task and leave, and each queued task that is reached may start and end.
static int64_t step_event_bound(const Pool *pool, const Command *command) {
    if (next_due(pool) > pool->now + command->steps) {
        return 0;
    }
    int64_t size = pool->workers.size;
    int64_t queued = (int64_t)pool->queue.size;
    int64_t eventful_steps = command->until == UNTIL_EVENT ? 1 : min_of(command->steps, queued);
    return EVENTS_PER_THREAD_STEP * (size + min_of(queued, eventful_steps * size)) +
           RUN_STATE_EVENTS;
}

int64_t pool_event_bound(const Pool *pool, const Command *command) {
    int64_t idle = workers_idle_count(&pool->workers);
    switch (command->op) {
    case OP_STEP:
        return step_event_bound(pool, command);
    case OP_SHUTDOWN:
        return idle + RUN_STATE_EVENTS;
    case OP_SHUTDOWN_NOW:
        return idle + (int64_t)pool->queue.size + RUN_STATE_EVENTS;
    case OP_PRESTART:
        return 2 * thread_bound(pool, command);
    case OP_CONFIGURE:
        return 1 + idle + 2 * thread_bound(pool, command);
    default:
        return 2;
    }
}

static void submit(Pool *pool, const Task *task) {
    pool->counters.submitted++;
    pool->ops->submit(pool, task);
}

bool pool_submit(Pool *pool, const Task *task) {
    bool may_grow = pool->workers.size < pool->config.max_size;
    if (may_grow && !reserve_threads(pool, 1)) {
        return false;
    }
    if (!queue_reserve(&pool->queue, pool->allocator)) {
        return false;
    }
    submit(pool, task);
    return true;
}

static Refusal cancel(Pool *pool, int64_t key) {
    Task task;
    if (!queue_remove(&pool->queue, key, &task)) {
        return REFUSAL_NOT_QUEUED;
    }
    pool_emit(pool, EVENT_CANCELLED, NULL, &task);
    return REFUSAL_NONE;
}

static inline void run_due_step(Pool *pool) {
    pool->holds_events = true;
    pool->ops->tick(pool);
    pool->holds_events = false;
    if (pool->held.count > 0) {
        pool_send_held_events(pool);
    }
    if (pool->run_state != RUN_RUNNING) {
        lifecycle_advance(pool);
    }
}

static bool is_idle(const Pool *pool) {
    return workers_active_count(&pool->workers) == 0 && pool->queue.size == 0;
}

static bool is_stalled(const Pool *pool) {
    return pool->terminates_at == NEVER && !pool->ops->has_future(pool);
}

// Inlined, so that plain stepping pays nothing for the callback.
__attribute__((always_inline)) static inline StopReason run_steps(Pool *pool, int64_t steps,
                                                                  Until until,
                                                                  void (*after_step)(void *context),
                                                                  void *context) {
    int64_t end = pool->now + steps;
    int64_t events_before = pool->counters.event_count;
    for (;;) {
        if (until == UNTIL_EVENT && pool->counters.event_count > events_before) {
            return STOP_EVENT;
        }
        if (until == UNTIL_IDLE && is_idle(pool)) {
            return STOP_IDLE;
        }
        if (pool->run_state == RUN_TERMINATED) {
            return STOP_TERMINATED;
        }
        if (until != UNTIL_NONE && is_stalled(pool)) {
            return STOP_STALLED;
        }
        int64_t due = next_due(pool);
        if (due > end) {
            pool->now = end;
            return STOP_STEPS;
        }
        pool->now = due;
        run_due_step(pool);
        if (after_step) {
            after_step(context);
        }
    }
}

// The hint lets the linker inline it into a simulation, which saves 2% of the instructions.
inline StopReason pool_step(Pool *pool, int64_t steps, Until until) {
    return run_steps(pool, steps, until, NULL, NULL);
}

StopReason pool_step_observed(Pool *pool, int64_t steps, Until until,
                              void (*after_step)(void *context), void *context) {
    return run_steps(pool, steps, until, after_step, context);
}

void pool_set_remaining_steps(Pool *pool, Worker *worker, int64_t steps) {
    assert(worker->ends_at == NEVER && steps > 0);
    workers_set_end(&pool->workers, worker, pool->now + steps);
}

Refusal pool_complete_task(Pool *pool, Worker *worker, bool failed) {
    if (worker->is_cut_short) {
        return REFUSAL_ALREADY_ENDING;
    }
    pool->counters.wake_ups++;
    workers_cut_short(&pool->workers, worker, pool->now + 1,
                      failed ? EVENT_FAILED : EVENT_COMPLETED);
    return REFUSAL_NONE;
}

bool pool_submit_open_task(Pool *pool, const Task *task, int64_t now) {
    assert(pool->config.model != MODEL_MANUAL && now >= pool->now);
    if (workers_next_timeout(&pool->workers) <= now) {
        pool_step(pool, now - pool->now, UNTIL_NONE);
    }
    pool->now = now;
    return pool_submit(pool, task);
}

bool pool_finish_open_task(Pool *pool, Worker *worker, int64_t now) {
    assert(pool->config.model != MODEL_MANUAL && now >= pool->now);
    if (workers_next_timeout(&pool->workers) < now) {
        pool_step(pool, now - 1 - pool->now, UNTIL_NONE);
    }
    pool->now = now;
    workers_close(&pool->workers, worker);
    worker->idle_since = now;
    pool_emit(pool, EVENT_COMPLETED, worker, &worker->task);
    int64_t started = pool->counters.events[EVENT_STARTED];
    jdk_after_task(pool, worker);
    return pool->counters.events[EVENT_STARTED] > started;
}

Outcome pool_apply(Pool *pool, const Command *command, uint32_t number) {
    assert(model_has_op(pool->config.model, command->op));
    switch (command->op) {
    case OP_ADD_THREAD:
        return (Outcome){.refusal = manual_add_thread(pool, (ThreadId){number, command->name})};
    case OP_SHUTDOWN_THREAD:
        return (Outcome){.refusal = manual_shutdown_thread(pool, command->name)};
    case OP_CANCEL_TASK:
        return (Outcome){.refusal = cancel(pool, number)};
    case OP_STEP:
        return (Outcome){.stop_reason = pool_step(pool, command->steps, command->until)};
    case OP_SHUTDOWN:
        return (Outcome){.refusal = lifecycle_shutdown(pool)};
    case OP_SUBMIT_TASK:
        submit(pool, &(Task){.key = number,
                             .duration_steps = command->duration_steps,
                             .interruptible = command->interruptible});
        break;
    case OP_SHUTDOWN_NOW:
        lifecycle_shutdown_now(pool);
        break;
    case OP_PRESTART:
        jdk_prestart(pool);
        break;
    case OP_CONFIGURE:
        pool_emit(pool, EVENT_CONFIGURED, NULL, NULL);
        pool->ops->configure(pool, &command->patch);
        break;
    case OP_COMPLETE_TASK:
        assert(false);
    }
    return (Outcome){0};
}

bool pool_would_reject(const Pool *pool) {
    if (pool->run_state != RUN_RUNNING) {
        return true;
    }
    if (pool_queue_has_room(pool)) {
        return false;
    }
    return pool->config.model == MODEL_MANUAL ||
           (pool->workers.size >= pool->config.max_size && TAILQ_EMPTY(&pool->workers.parked));
}

int64_t pool_lasting_threads(const Pool *pool) {
    return pool->config.model == MODEL_MANUAL ? pool->workers.size - pool->stopping
                                              : min_of(pool->workers.size, pool->config.max_size);
}

bool pool_is_stranded(const Pool *pool) {
    return pool->queue.size > 0 && pool->workers.size == pool->stopping;
}
