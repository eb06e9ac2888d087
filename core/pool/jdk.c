// The JDK and TOMCAT models: threads are made on demand, and each one acts for itself as it does
// in java.util.concurrent.ThreadPoolExecutor.
#include "core/pool/model.h"

static bool may_time_out(const Pool *pool) {
    return pool->config.allow_core_timeout || pool->workers.size > pool->config.core_size;
}

static Worker *spawn(Pool *pool) {
    uint32_t number = (uint32_t)pool->counters.events[EVENT_THREAD_ADDED] + 1;
    return pool_add_worker(pool, (ThreadId){.number = number});
}

static Worker *unpark(Pool *pool, Worker *worker) {
    workers_unpark(&pool->workers, worker);
    return worker;
}

// What a thread without a task does: the real executor's getTask(). Deadlines are set in rising
// order, because lowering the keep-alive wakes every thread that has one.
static void get_task(Pool *pool, Worker *worker, bool timed_out) {
    int64_t keep_alive = pool->config.keep_alive_steps;
    bool timed = may_time_out(pool);
    bool surplus = pool->workers.size > pool->config.max_size;
    if (!surplus && pool->queue.size > 0) {
        Task task = queue_pop(&pool->queue);
        pool_start_task(pool, worker, &task);
    } else if (surplus || pool->run_state != RUN_RUNNING ||
               (timed && (timed_out || keep_alive == 0))) {
        pool_remove_worker(pool, worker);
    } else {
        worker->state = WORKER_IDLE;
        workers_park(&pool->workers, worker, timed ? pool->now + keep_alive : NEVER);
    }
}

static void wake_idle(Pool *pool) {
    for (int64_t left = workers_idle_count(&pool->workers); left > 0; left--) {
        pool->counters.wake_ups++;
        get_task(pool, unpark(pool, TAILQ_FIRST(&pool->workers.parked)), false);
    }
}

// Threads that start together all count in the pool's size before any looks for a task.
static void spawn_together(Pool *pool, int64_t count) {
    Worker *worker = count > 0 ? spawn(pool) : NULL;
    for (int64_t i = 1; i < count; i++) {
        spawn(pool);
    }
    while (worker) {
        Worker *next = workers_next(worker);
        get_task(pool, worker, false);
        worker = next;
    }
}

void jdk_prestart(Pool *pool) {
    if (pool->run_state == RUN_RUNNING) {
        spawn_together(pool, pool->config.core_size - pool->workers.size);
    }
}

// Tomcat's queue declines a task, and so forces a new thread, while it counts more tasks than
// threads.
static bool prefers_new_thread(const Pool *pool) {
    int64_t size = pool->workers.size;
    return size < pool->config.core_size || size == 0 ||
           (pool->config.model == MODEL_TOMCAT && size < pool->config.max_size &&
            pool->in_flight > size);
}

// A SynchronousQueue keeps its waiters on a stack; a LinkedBlockingQueue serves them in turn.
static Worker *take_idle(Pool *pool) {
    struct WorkerList *parked = &pool->workers.parked;
    bool hand_off = pool->config.queue_capacity == QUEUE_HAND_OFF;
    return unpark(pool, hand_off ? TAILQ_LAST(parked, WorkerList) : TAILQ_FIRST(parked));
}

// Tomcat corrects its count only when the policy throws, and counts a resubmitted task twice.
static void reject(Pool *pool, const Task *task) {
    pool->in_flight -= pool->config.policy == POLICY_ABORT;
    pool->in_flight += pool->config.policy == POLICY_DISCARD_OLDEST;
    pool_apply_policy(pool, task);
}

static void submit(Pool *pool, const Task *task) {
    pool->in_flight++;
    if (pool->run_state != RUN_RUNNING) {
        bool throws = pool->config.policy == POLICY_ABORT;
        pool_emit(pool, throws ? EVENT_REJECTED : EVENT_DISCARDED, NULL, task);
    } else if (prefers_new_thread(pool)) { // NOLINT(bugprone-branch-clone): order is the rule
        pool_start_task(pool, spawn(pool), task);
    } else if (!TAILQ_EMPTY(&pool->workers.parked)) {
        pool_start_task(pool, take_idle(pool), task);
    } else if (pool_queue_has_room(pool)) {
        pool_enqueue(pool, task);
    } else if (pool->workers.size < pool->config.max_size) {
        pool_start_task(pool, spawn(pool), task);
    } else {
        reject(pool, task);
    }
}

void jdk_after_task(Pool *pool, Worker *worker) {
    pool->in_flight--;
    get_task(pool, worker, false);
}

static void tick(Pool *pool) {
    for (Worker *worker; (worker = pool_end_due_task(pool));) {
        jdk_after_task(pool, worker);
    }
    while (workers_next_timeout(&pool->workers) <= pool->now) {
        get_task(pool, unpark(pool, TAILQ_FIRST(&pool->workers.timed)), true);
    }
}

static int64_t next_due(const Pool *pool) {
    return min_of(timers_next_due(&pool->workers.busy), workers_next_timeout(&pool->workers));
}

// A thread that times out within the core size only goes back to waiting, which is no event.
static bool has_future(const Pool *pool) {
    return pool->workers.busy.count > 0 ||
           (!TAILQ_EMPTY(&pool->workers.timed) && may_time_out(pool));
}

static void set_max_size(Pool *pool, const ConfigPatch *patch) {
    if (config_patch_has(patch, SETTING_MAX_SIZE)) {
        pool->config.max_size = patch->values.max_size;
        if (pool->workers.size > pool->config.max_size) {
            wake_idle(pool);
        }
    }
}

static void set_core_size(Pool *pool, const ConfigPatch *patch) {
    if (config_patch_has(patch, SETTING_CORE_SIZE)) {
        pool->config.core_size = patch->values.core_size;
        int64_t missing = pool->config.core_size - pool->workers.size;
        if (missing < 0) {
            wake_idle(pool);
        } else {
            spawn_together(pool, min_of(missing, (int64_t)pool->queue.size));
        }
    }
}

static void set_keep_alive(Pool *pool, int64_t steps) {
    bool lowered = steps < pool->config.keep_alive_steps;
    pool->config.keep_alive_steps = steps;
    if (lowered) {
        wake_idle(pool);
    }
}

// Calls the setters in an order that the real executor accepts: no value in between is illegal.
static void configure(Pool *pool, const ConfigPatch *patch) {
    Config target = config_patched(&pool->config, patch);
    if (target.max_size < pool->config.core_size) {
        set_core_size(pool, patch);
        set_max_size(pool, patch);
    } else {
        set_max_size(pool, patch);
        set_core_size(pool, patch);
    }
    bool enables_timeout = target.allow_core_timeout && !pool->config.allow_core_timeout;
    if (!target.allow_core_timeout) {
        pool->config.allow_core_timeout = false;
    }
    set_keep_alive(pool, target.keep_alive_steps);
    pool->config = target;
    if (enables_timeout) {
        wake_idle(pool);
    }
}

static void after_shutdown(Pool *pool) {
    wake_idle(pool);
    lifecycle_advance(pool);
}

const ModelOps JDK_OPS = {
    .submit = submit,
    .next_due = next_due,
    .has_future = has_future,
    .tick = tick,
    .configure = configure,
    .after_shutdown = after_shutdown,
};
