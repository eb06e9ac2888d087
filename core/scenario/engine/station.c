// What invocations wait for: the threads of pools, and the permits of resources.
#include "core/scenario/engine/internal.h"

// Pools. Each is the same machine that a live executor has. It gets open tasks, whose keys are the
// addresses of their invocations.

static Invocation *invocation_of(const Task *task) {
    return (Invocation *)(intptr_t)task->key; // NOLINT(performance-no-int-to-ptr)
}

static void on_pool_event(void *context, const Event *event) {
    StationState *state = context;
    if (event->type == EVENT_DROPPED) {
        Invocation *dropped = invocation_of(&event->task);
        meter_count_shed(state->engine, state, dropped, COUNT_DROPPED);
        invocation_free(state->engine, dropped);
    } else {
        state->admission = event->type;
    }
}

bool station_init(Engine *engine, int index) {
    const Station *station = &engine->scenario->stations[index];
    StationState *state = &engine->stations[index];
    *state = (StationState){
        .station = station,
        .engine = engine,
        .index = index,
        .counts = &engine->measurements.stations[index],
        .waits = measurements_waits(&engine->measurements, index),
    };
    STAILQ_INIT(&state->waiters);
    if (station->kind != STATION_POOL) {
        return true;
    }
    unsigned wanted = 1U << EVENT_QUEUED | 1U << EVENT_REJECTED | 1U << EVENT_DISCARDED |
                      1U << EVENT_DROPPED | 1U << EVENT_CALLER_RAN;
    EventSink sink = {on_pool_event, state, .unwanted = ~wanted};
    if (!pool_init(&state->pool, &station->config, engine->allocator, sink)) {
        state->station = NULL;
        return false;
    }
    state->pool.queue.order = station->queue_order;
    return true;
}

void station_destroy(StationState *state, Allocator *allocator) {
    if (state->station && state->station->kind == STATION_POOL) {
        pool_destroy(&state->pool);
    }
    ARRAY_FREE(allocator, state->marks);
}

static void note_pool_levels(Engine *engine, StationState *state) {
    meter_integrate(engine, state);
    state->busy = (double)state->pool.workers.open_count;
    state->queued = (double)(int64_t)state->pool.queue.size;
}

static void start_on_thread(Engine *engine, StationState *state, Invocation *invocation,
                            Worker *worker, int64_t wait_micros) {
    invocation->worker = worker;
    meter_count_wait(engine, state, invocation, wait_micros);
    engine_make_ready(engine, invocation, STATE_STEPPING);
}

static Admission follow_pool(Engine *engine, StationState *state, Invocation *invocation) {
    switch (state->admission) {
    case EVENT_STARTED:
        start_on_thread(engine, state, invocation, workers_newest_open(&state->pool.workers), 0);
        return ADMISSION_TAKEN;
    case EVENT_REJECTED:
        meter_count_shed(engine, state, invocation, COUNT_REJECTED);
        invocation_free(engine, invocation);
        return ADMISSION_REJECTED;
    case EVENT_DISCARDED:
        meter_count_shed(engine, state, invocation, COUNT_DISCARDED);
        invocation_free(engine, invocation);
        return ADMISSION_TAKEN;
    case EVENT_CALLER_RAN:
        meter_count_shed(engine, state, invocation, COUNT_CALLER_RAN);
        engine_make_ready(engine, invocation, STATE_STEPPING);
        return ADMISSION_CALLER_RUNS;
    default:
        meter_note_peak(state);
        return ADMISSION_TAKEN;
    }
}

Admission station_admit(Engine *engine, Invocation *invocation) {
    const TaskType *type = &engine->scenario->tasks[invocation->task];
    if (type->pool == NO_STATION) {
        engine_make_ready(engine, invocation, STATE_STEPPING);
        return ADMISSION_TAKEN;
    }
    StationState *state = &engine->stations[type->pool];
    Pool *pool = &state->pool;
    Task task = {
        .key = (intptr_t)invocation, .duration_steps = TASK_OPEN, .priority = type->priority};
    state->admission = EVENT_STARTED; // unless the pool says otherwise
    if (!pool_submit_open_task(pool, &task, engine->now)) {
        engine->status = SIM_OUT_OF_MEMORY;
        return ADMISSION_TAKEN;
    }
    StationCounts *counts = state->counts;
    meter_count(state, invocation, COUNT_SUBMITTED);
    if (engine->now >= engine->scenario->warmup_micros) {
        counts->largest_size = max_of(counts->largest_size, pool->workers.size);
    }
    note_pool_levels(engine, state);
    return follow_pool(engine, state, invocation);
}

void station_release_thread(Engine *engine, Invocation *invocation) {
    StationState *state = &engine->stations[engine->scenario->tasks[invocation->task].pool];
    Worker *worker = invocation->worker;
    meter_count(state, invocation, COUNT_COMPLETED);
    while (pool_finish_open_task(&state->pool, worker, engine->now)) {
        Invocation *next = invocation_of(&worker->task);
        int64_t wait_micros = engine->now - next->blocked_at;
        if (wait_micros <= state->station->max_wait_micros) {
            start_on_thread(engine, state, next, worker, wait_micros);
            break;
        }
        meter_count_shed(engine, state, next, COUNT_EXPIRED);
        next->failure = FAILURE_EXPIRED;
        engine_make_ready(engine, next, STATE_ENDED);
    }
    note_pool_levels(engine, state);
    if (state->pool.queue.size > 0 && state->pool.queue.order == QUEUE_FIFO) {
        prefetch(invocation_of(queue_next(&state->pool.queue, NULL)), sizeof(Invocation));
    }
}

// Resources.

void station_acquire_permit(Engine *engine, Invocation *invocation) {
    StationState *state = &engine->stations[invocation->step->station];
    int64_t max_wait = state->station->max_wait_micros;
    meter_count(state, invocation, COUNT_SUBMITTED);
    if (state->busy < state->station->capacity) {
        meter_integrate(engine, state);
        state->busy++;
        meter_count_wait(engine, state, invocation, 0);
        invocation_enter_hold(engine, invocation);
    } else if (max_wait == 0) {
        meter_count_shed(engine, state, invocation, COUNT_EXPIRED);
        invocation_fail(engine, invocation, FAILURE_RESOURCE_TIMED_OUT);
    } else {
        meter_integrate(engine, state);
        state->queued++;
        meter_note_peak(state);
        STAILQ_INSERT_TAIL(&state->waiters, invocation, link);
        if (max_wait != NEVER) {
            engine_set_timer(engine, &invocation->timer, TIMER_PERMIT_TIMEOUT,
                             engine->now + max_wait);
        }
        engine_block(engine, invocation, STATE_ACQUIRING);
    }
}

static void remove_first_waiter(Engine *engine, StationState *state) {
    STAILQ_REMOVE_HEAD(&state->waiters, link);
    prefetch(STAILQ_FIRST(&state->waiters), sizeof(Invocation));
    meter_integrate(engine, state);
    state->queued--;
}

void station_release_permit(Engine *engine, int resource) {
    StationState *state = &engine->stations[resource];
    Invocation *waiter = STAILQ_FIRST(&state->waiters);
    if (!waiter) {
        meter_integrate(engine, state);
        state->busy--;
        return;
    }
    remove_first_waiter(engine, state);
    timer_wheel_cancel(&engine->timers, &waiter->timer);
    meter_count_wait(engine, state, waiter, engine->now - waiter->blocked_at);
    invocation_enter_hold(engine, waiter);
    engine_make_ready(engine, waiter, STATE_STEPPING);
}

void station_time_out_waiter(Engine *engine, Invocation *invocation) {
    StationState *state = &engine->stations[invocation->step->station];
    assert(STAILQ_FIRST(&state->waiters) == invocation); // all wait equally long
    remove_first_waiter(engine, state);
    meter_count_shed(engine, state, invocation, COUNT_EXPIRED);
    invocation_fail(engine, invocation, FAILURE_RESOURCE_TIMED_OUT);
}
