// The transitions between run states, which event.h draws.
#include "core/pool/model.h"

static void enter(Pool *pool, RunState state) {
    pool->run_state = state;
    pool_emit(pool, EVENT_RUN_STATE, NULL, NULL);
}

static void tell_model(Pool *pool) {
    if (pool->ops->after_shutdown) {
        pool->ops->after_shutdown(pool);
    }
}

Refusal lifecycle_shutdown(Pool *pool) {
    if (pool->run_state != RUN_RUNNING) {
        return REFUSAL_SHUTDOWN_STARTED;
    }
    if (pool_is_stranded(pool)) {
        return REFUSAL_QUEUE_STRANDED;
    }
    enter(pool, RUN_SHUTDOWN);
    tell_model(pool);
    return REFUSAL_NONE;
}

void lifecycle_shutdown_now(Pool *pool) {
    if (pool->run_state >= RUN_STOP) {
        return;
    }
    enter(pool, RUN_STOP);
    while (pool->queue.size > 0) {
        Task drained = queue_pop(&pool->queue);
        pool_emit(pool, EVENT_DRAINED, NULL, &drained);
    }
    workers_interrupt(&pool->workers, pool->now + 1);
    tell_model(pool);
}

void lifecycle_advance(Pool *pool) {
    bool winding_down = pool->run_state == RUN_SHUTDOWN || pool->run_state == RUN_STOP;
    if (winding_down && pool->workers.size == 0 && pool->queue.size == 0) {
        pool->terminates_at = pool->now + pool->config.terminated_hook_steps;
        enter(pool, RUN_TIDYING);
    }
    if (pool->terminates_at <= pool->now) {
        pool->terminates_at = NEVER;
        enter(pool, RUN_TERMINATED);
    }
}
