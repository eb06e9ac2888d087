#include "core/executor/dispatch.h"

// How far the pool's events have been searched for waits that they end.
typedef struct {
    Pool *pool;
    const History *history;
    int64_t seq;
} Releaser;

// NULL unless the task is running.
static Worker *worker_of_task(const Pool *pool, const History *history, uint32_t number) {
    if (history_awaited_state(history, number, pool->counters.event_count) != AWAITED_RUNNING) {
        return NULL;
    }
    return workers_find(&pool->workers, history_task(history, number).thread);
}

// Lets the task run its steps, if it has a thread and nothing holds it any more.
static void release(const Releaser *releaser, const Waiter *waiter) {
    Pool *pool = releaser->pool;
    if (!waiter || !waiter_is_released(waiter, pool->counters.event_count)) {
        return;
    }
    Worker *worker = worker_of_task(pool, releaser->history, waiter->task);
    if (!worker || worker->ends_at != NEVER) {
        return;
    }
    int64_t steps = history_task(releaser->history, waiter->task).duration_steps;
    if (steps != TASK_OPEN) {
        pool_set_remaining_steps(pool, worker, steps);
    }
}

static void release_after_new_events(void *context) {
    Releaser *releaser = context;
    const History *history = releaser->history;
    const Waits *waits = history->waits;
    while (releaser->seq < releaser->pool->counters.event_count) {
        uint32_t number = history->events.items[releaser->seq++].task;
        if (number == 0) {
            continue;
        }
        const StoredTask *task = &history->tasks.items[number - 1];
        if (task->started_seq == releaser->seq) {
            release(releaser, waits_find_waiter(waits, number));
        } else if (task->ended_seq == releaser->seq) {
            const Wait *wait = waits_first_for(waits, names_text(&history->task_ids, number));
            for (; wait; wait = waits_next(waits, wait)) {
                release(releaser, waits_waiter_of(waits, wait));
            }
        }
    }
}

Outcome dispatch_with_history(Pool *pool, const History *history, const Command *command,
                              uint32_t number) {
    if (command->op == OP_COMPLETE_TASK) {
        Worker *worker = worker_of_task(pool, history, number);
        return (Outcome){.refusal = worker ? pool_complete_task(pool, worker, command->failed)
                                           : REFUSAL_NOT_RUNNING};
    }
    Releaser releaser = {pool, history, pool->counters.event_count};
    if (command->op == OP_STEP) {
        return (Outcome){.stop_reason = pool_step_observed(pool, command->steps, command->until,
                                                           release_after_new_events, &releaser)};
    }
    Command for_pool = *command;
    if (command->op == OP_SUBMIT_TASK && command->waits_for.count > 0) {
        for_pool.duration_steps = TASK_OPEN;
    }
    Outcome outcome = pool_apply(pool, &for_pool, number);
    release_after_new_events(&releaser);
    return outcome;
}
