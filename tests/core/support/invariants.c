#include "tests/core/support/invariants.h"

#include <string.h>

#include "core/executor/rejection.h"
#include "core/executor/summary.h"

char failure_context[FAILURE_CONTEXT_SIZE] = "invariant";

void require_same_text(const char *actual, const char *expected, const char *file, int line) {
    if (strcmp(actual, expected) != 0) {
        ck_abort_msg("%s:%d: %s\n  actual: %.1500s\nexpected: %.1500s", file, line, failure_context,
                     actual, expected);
    }
}

static void check_threads(const Pool *pool) {
    int64_t in_state[WORKER_STOPPING + 1] = {0};
    const Worker *previous = NULL;
    for (Worker *it = workers_first(&pool->workers, SET_ALL); it; it = workers_next(it)) {
        REQUIRE(!previous || thread_compare(&previous->id, &it->id) < 0);
        REQUIRE(it->state == WORKER_IDLE ? it->idle_since <= pool->now : it->ends_at > pool->now);
        in_state[it->state]++;
        previous = it;
    }
    int64_t busy = in_state[WORKER_RUNNING] + in_state[WORKER_STOPPING];
    REQUIRE(in_state[WORKER_IDLE] + busy == pool->workers.size);
    REQUIRE(busy == workers_active_count(&pool->workers));
    REQUIRE(in_state[WORKER_STOPPING] == pool->stopping);
}

static void check_idle_lists(const Workers *workers) {
    int64_t parked = 0;
    int64_t timed = 0;
    int64_t last_deadline = 0;
    const Worker *worker;
    TAILQ_FOREACH (worker, &workers->parked, parked_link) {
        REQUIRE(worker->state == WORKER_IDLE);
        parked++;
        timed += worker->times_out_at != NEVER;
    }
    TAILQ_FOREACH (worker, &workers->timed, timed_link) {
        REQUIRE(worker->times_out_at >= last_deadline);
        last_deadline = worker->times_out_at;
        timed--;
    }
    REQUIRE(parked == workers_idle_count(workers));
    REQUIRE(timed == 0);
}

static void check_timers(const TaskTimers *timers) {
    size_t sloted = 0;
    for (size_t slot = 0; slot < timers->slots; slot++) {
        const Worker *worker = timers->workers[slot];
        REQUIRE(!worker || timers->nodes[timers->slots + slot].due == worker->ends_at);
        REQUIRE(!worker || worker->timer_slot == slot);
        sloted += worker != NULL;
    }
    REQUIRE(sloted == timers->count && !timers->is_stale);
    for (size_t node = 1; node < timers->slots; node++) {
        const TaskTimer *timer = &timers->nodes[node];
        const TaskTimer *children = &timers->nodes[2 * node];
        REQUIRE(timer->due <= children[0].due && timer->due <= children[1].due);
        REQUIRE(timer->due == timers->nodes[timers->slots + timer->slot].due);
    }
}

static void check_queue(const TaskQueue *queue, const History *history) {
    size_t size = 0;
    int64_t last_key = 0;
    for (const Task *task = NULL; (task = queue_next(queue, task)); size++) {
        REQUIRE(task->key > last_key);
        REQUIRE(history_task(history, (uint32_t)task->key).status == EVENT_QUEUED);
        last_key = task->key;
    }
    REQUIRE(size == queue->size);
}

static void check_counts(const Pool *pool, const History *history) {
    Summary summary = summary_of(pool, history_version(history));
    uint32_t accounted_for = summary.active_count + summary.queue_size + summary.failed;
    for (int fate = 0; fate < END_EVENT_COUNT; fate++) {
        accounted_for += summary.ends[fate];
    }
    const uint32_t *events = pool->counters.events;
    REQUIRE(summary.submitted == accounted_for);
    REQUIRE(summary.submitted == history->tasks.count);
    REQUIRE(summary.submitted == history->task_ids.by_number.count);
    REQUIRE(summary.last_seq == history_last_seq(history));
    REQUIRE(summary.pool_size == events[EVENT_THREAD_ADDED] - events[EVENT_REMOVED]);
    REQUIRE(summary.active_count == events[EVENT_STARTED] - events[EVENT_COMPLETED] -
                                        events[EVENT_INTERRUPTED] - events[EVENT_FAILED]);
}

static bool has_pending_wait(const History *history, uint32_t task) {
    IdList ids = history_task_waits(history, task);
    for (size_t i = 0; i < ids.count; i++) {
        uint32_t number = names_find(&history->task_ids, id_list_at(&ids, i));
        if (number == 0) {
            return true;
        }
        PastTask awaited = history_task(history, number);
        if (awaited.ended_at == NOT_YET || awaited.status == EVENT_DISCARDED ||
            awaited.status == EVENT_DROPPED || awaited.status == EVENT_DRAINED) {
            return true;
        }
    }
    return false;
}

// A running task lacks a set end exactly while it is open or waits.
static void check_ends(const Pool *pool, const History *history) {
    for (Worker *it = workers_first(&pool->workers, SET_ALL); it; it = workers_next(it)) {
        if (it->state != WORKER_IDLE && !it->is_cut_short) {
            uint32_t task = (uint32_t)it->task.key;
            bool is_open = history_task(history, task).duration_steps == TASK_OPEN;
            REQUIRE((it->ends_at == NEVER) == (is_open || has_pending_wait(history, task)));
        }
    }
}

static void check_run_state(const Pool *pool) {
    REQUIRE(pool->run_state < RUN_STOP || pool->queue.size == 0);
    REQUIRE(pool->run_state < RUN_TIDYING || pool->workers.size == 0);
    REQUIRE(pool->run_state == RUN_RUNNING || !pool_is_stranded(pool));
    REQUIRE((pool->run_state == RUN_TIDYING) == (pool->terminates_at != NEVER));
    REQUIRE(pool->terminates_at > pool->now);
}

// Threads that act for themselves leave no work lying about.
static void check_on_demand(const Pool *pool) {
    bool has_idle = workers_idle_count(&pool->workers) > 0;
    REQUIRE(!has_idle || (pool->queue.size == 0 && pool->run_state == RUN_RUNNING));
    REQUIRE(!has_idle || pool->workers.size <= pool->config.max_size);
    REQUIRE(pool->queue.size == 0 || pool->workers.size >= pool->config.core_size);
    REQUIRE(workers_next_timeout(&pool->workers) > pool->now);
    REQUIRE(!pool_is_stranded(pool));
}

void check_invariants(const Executor *executor) {
    const Pool *pool = &executor->pool;
    REQUIRE(config_check(&pool->config).rule == NULL);
    check_threads(pool);
    check_idle_lists(&pool->workers);
    check_timers(&pool->workers.busy);
    check_queue(&pool->queue, &executor->history);
    check_counts(pool, &executor->history);
    check_ends(pool, &executor->history);
    check_run_state(pool);
    if (pool->config.model != MODEL_MANUAL) {
        check_on_demand(pool);
    }
}

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static void check_change(const Summary *before, const Summary *after, Op op, bool was_refused) {
    const Config *config = &after->config;
    bool changed = after->last_seq > before->last_seq || after->step > before->step ||
                   (op == OP_COMPLETE_TASK && !was_refused);
    REQUIRE(after->version == before->version + changed);
    REQUIRE(after->run_state >= before->run_state);
    REQUIRE(op == OP_STEP ? after->step >= before->step : after->step == before->step);
    REQUIRE(after->pool_size <= before->pool_size || after->pool_size <= config->max_size);
    REQUIRE(after->queue_size <= before->queue_size || config->queue_capacity == QUEUE_UNBOUNDED ||
            after->queue_size <= config->queue_capacity);
    REQUIRE(after->largest_pool_size == larger(before->largest_pool_size, after->pool_size));
    REQUIRE(after->largest_queue_size == larger(before->largest_queue_size, after->queue_size));
}

// The new task has a rejection exactly if it met the policy or a shutdown, with the pool as it was.
static void check_rejection(const Executor *executor, const Summary *before) {
    EventType first = history_event_type(&executor->history, before->last_seq + 1);
    bool was_admitted =
        first == EVENT_THREAD_ADDED || first == EVENT_STARTED || first == EVENT_QUEUED;
    Rejection rejection;
    REQUIRE(rejection_find(executor, before->submitted + 1, &rejection) == !was_admitted);
    if (!was_admitted) {
        REQUIRE((rejection.reason == REJECTION_SHUT_DOWN) == (before->run_state != RUN_RUNNING));
        REQUIRE(config_difference(rejection.config, &before->config).given == 0);
        REQUIRE(rejection.occupancy->pool_size == before->pool_size);
        REQUIRE(rejection.occupancy->active_count == before->active_count);
        REQUIRE(rejection.occupancy->queue_size == before->queue_size);
    }
}

CommandError apply_and_check(Executor *executor, const Command *command, CommandResult *applied) {
    Summary before = summary_of(&executor->pool, history_version(&executor->history));
    int64_t event_bound = pool_event_bound(&executor->pool, command);
    CommandError error = executor_apply(executor, command, applied);
    Summary after = summary_of(&executor->pool, history_version(&executor->history));
    check_invariants(executor);
    check_change(&before, &after, command->op, error.kind || applied->outcome.refusal);
    if (!error.kind && command->op == OP_SUBMIT_TASK) {
        check_rejection(executor, &before);
    }
    REQUIRE(after.last_seq - before.last_seq <= event_bound);
    if (error.kind || applied->outcome.refusal) {
        REQUIRE(after.version == before.version);
    }
    if (!error.kind) {
        REQUIRE(applied->after_seq == before.last_seq && applied->last_seq == after.last_seq);
    }
    return error;
}

CommandResult must_apply(Executor *executor, const Command *command) {
    CommandResult applied = {0};
    REQUIRE(apply_and_check(executor, command, &applied).kind == COMMAND_OK);
    return applied;
}
