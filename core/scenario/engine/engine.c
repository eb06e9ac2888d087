#include "core/scenario/engine/internal.h"

enum { SLICE_BATCHES_OF_TRANSITIONS = 24 };

// A run is refused early if, at its pace so far, it would pass its limit by this many times.
enum { HOPELESS_FACTOR = 10, EVENTS_TO_JUDGE_PACE = 2000000 };

bool engine_init(Engine *engine, const EngineSetup *setup, Allocator *allocator) {
    const Scenario *scenario = setup->scenario;
    *engine = (Engine){
        .setup = *setup,
        .scenario = scenario,
        .allocator = allocator,
        .last_cpu_key = NO_KEY,
        .invocations.item_size = sizeof(Invocation),
        .calls.item_size = sizeof(Call),
        .holds.item_size = sizeof(Hold),
        .delays.item_size = sizeof(Delay),
        .cohorts.item_size = sizeof(Cohort),
        .seconds = {SECOND_MICROS, .wider = &engine->minutes},
        .minutes.period_micros = INT64_C(60) * SECOND_MICROS,
    };
    STAILQ_INIT(&engine->ready);
    timer_wheel_init(&engine->timers);
    ziggurat_init(&engine->ziggurat);
    if (!measurements_init(&engine->measurements, scenario, setup->bucket_count, allocator) ||
        !ITEMS_ALLOC(allocator, engine->stations, (size_t)scenario->station_count) ||
        !ITEMS_ALLOC(allocator, engine->sources, (size_t)scenario->source_count) ||
        !ITEMS_ALLOC(allocator, engine->step_retries, (size_t)scenario->step_count)) {
        return false;
    }
    for (int i = 0; i < scenario->station_count; i++) {
        if (!station_init(engine, i)) {
            return false;
        }
    }
    for (int i = 0; i < scenario->source_count; i++) {
        source_init(engine, i);
    }
    return true;
}

void engine_destroy(Engine *engine) {
    const Scenario *scenario = engine->scenario;
    Allocator *allocator = engine->allocator;
    if (!scenario) {
        return;
    }
    for (int i = 0; engine->stations && i < scenario->station_count; i++) {
        station_destroy(&engine->stations[i], allocator);
    }
    ITEMS_FREE(allocator, engine->stations, (size_t)scenario->station_count);
    ITEMS_FREE(allocator, engine->sources, (size_t)scenario->source_count);
    ITEMS_FREE(allocator, engine->step_retries, (size_t)scenario->step_count);
    slab_destroy(&engine->invocations, allocator);
    slab_destroy(&engine->calls, allocator);
    slab_destroy(&engine->holds, allocator);
    slab_destroy(&engine->delays, allocator);
    slab_destroy(&engine->cohorts, allocator);
    measurements_destroy(&engine->measurements, allocator);
    engine->scenario = NULL;
}

static bool reserve_batch(Engine *engine) {
    Allocator *allocator = engine->allocator;
    size_t count = ITEMS_PER_BATCH;
    return slab_reserve(&engine->invocations, allocator, count) &&
           slab_reserve(&engine->calls, allocator, count) &&
           slab_reserve(&engine->holds, allocator, count) &&
           slab_reserve(&engine->delays, allocator, count) &&
           slab_reserve(&engine->cohorts, allocator, count);
}

static void end_wait(Engine *engine, Invocation *invocation) {
    prefetch(invocation->hold, sizeof(Hold));
    prefetch(invocation->worker, offsetof(Worker, timed_link));
    prefetch(invocation->call, sizeof(Call));
    prefetch(invocation->delays, sizeof(Delay));
    engine_resume(engine, invocation, STATE_STEPPING);
}

static void fire(Engine *engine, Timer *timer) {
    switch ((TimerKind)timer_kind(timer)) {
    case TIMER_WAIT:
        end_wait(engine, (Invocation *)timer);
        break;
    case TIMER_CPU:
        cpu_end_step(engine, (StationState *)timer);
        break;
    case TIMER_PERMIT_TIMEOUT:
        station_time_out_waiter(engine, (Invocation *)timer);
        break;
    case TIMER_CALL_TIMEOUT:
        call_fail_attempt(engine, (Call *)timer, FAILURE_TIMED_OUT);
        break;
    case TIMER_RETRY:
        call_begin_attempt(engine, (Call *)timer);
        break;
    case TIMER_THINK:
        source_send(engine, (Call *)timer);
        break;
    case TIMER_SOURCE:
        source_fire(engine, (SourceState *)timer);
        break;
    }
}

// To the time of a timer. Returns false if the run ends instead, as it does for NO_KEY.
static bool move_clock(Engine *engine, uint64_t key) {
    int64_t due = (int64_t)(key >> TIMER_GROUP_BITS);
    if (due > (int64_t)MAX_ARRIVAL_MICROS) {
        engine->status = key == NO_KEY ? SIM_FINISHED : SIM_BACKLOG_TOO_LARGE;
        return false;
    }
    while (due >= engine->next_checkpoint) {
        meter_pass_checkpoint(engine);
    }
    engine->now = due;
    return true;
}

static void fire_next_timer(Engine *engine) {
    Timer *timer = timer_wheel_take(&engine->timers, engine->last_cpu_key);
    if (timer) {
        if (move_clock(engine, timer_key(timer))) {
            fire(engine, timer);
        }
    } else if (move_clock(engine, engine->last_cpu_key)) {
        engine->last_cpu_key = NO_KEY;
        cpu_end_step(engine, engine->last_cpu);
    }
}

// With all that it calls inlined, it takes a tenth less time.
__attribute__((flatten)) static void run_batch(Engine *engine) {
    for (int i = 0; i < BATCH_TRANSITIONS && engine->status == SIM_UNFINISHED; i++) {
        if (!engine->running && STAILQ_EMPTY(&engine->ready)) {
            fire_next_timer(engine);
        }
        if (!engine->running && !STAILQ_EMPTY(&engine->ready)) {
            engine->running = STAILQ_FIRST(&engine->ready);
            STAILQ_REMOVE_HEAD(&engine->ready, link);
        }
        if (engine->running) {
            invocation_advance(engine, engine->running);
        }
    }
}

// The work of a task that was only submitted is never wasted, even on its caller's thread.
static bool is_abandoned(const Invocation *invocation) {
    for (const Invocation *parent; (parent = invocation_parent(invocation));) {
        if (parent->step->kind == STEP_SUBMIT) {
            return false;
        }
        invocation = parent;
    }
    return invocation->call && !invocation_is_awaited(invocation);
}

// Whatever is left now waits for ever.
static void finish(Engine *engine) {
    meter_finish(engine);
    engine->deadlock = deadlock_find(engine);
    for (size_t i = 0; i < slab_capacity(&engine->invocations); i++) {
        const Invocation *invocation = slab_item(&engine->invocations, i);
        if (invocation->state != STATE_FREE && is_abandoned(invocation)) {
            engine->measurements.wasted_micros += invocation->work_micros;
        }
    }
    for (size_t i = 0; i < slab_capacity(&engine->calls); i++) {
        Call *call = slab_item(&engine->calls, i);
        if (call->is_in_use && call->source >= 0) {
            source_end_request(engine, call, FAILURE_STUCK, NULL);
        }
    }
    for (int i = 0; i < engine->scenario->source_count; i++) {
        cohort_meter_finish(&engine->sources[i].seconds, &engine->cohorts);
    }
    cohort_meter_finish(&engine->seconds, &engine->cohorts);
    cohort_meter_finish(&engine->minutes, &engine->cohorts);
}

// Traffic may come in a burst, so the pace only counts once there are more events than expected.
static bool has_too_many_events(const Engine *engine) {
    double events = (double)engine->measurements.events;
    double limit = (double)engine->setup.max_events;
    bool is_unexpected = events > fmax(2 * engine->setup.expected_events, EVENTS_TO_JUDGE_PACE);
    return events > limit ||
           (is_unexpected && events > HOPELESS_FACTOR * limit * engine_progress(engine));
}

static SimStatus reason_to_stop(const Engine *engine) {
    for (int i = 0; engine->setup.stops_at_miss && i < engine->scenario->source_count; i++) {
        if (source_must_miss(engine, &engine->sources[i])) {
            return SIM_OBJECTIVE_MISSED;
        }
    }
    return has_too_many_events(engine) ? SIM_TOO_MANY_EVENTS : SIM_UNFINISHED;
}

SimStatus engine_advance(Engine *engine) {
    assert(engine->status == SIM_UNFINISHED);
    for (int i = 0; i < SLICE_BATCHES_OF_TRANSITIONS && engine->status == SIM_UNFINISHED; i++) {
        if (reserve_batch(engine)) {
            run_batch(engine);
        } else {
            engine->status = SIM_OUT_OF_MEMORY;
        }
    }
    if (engine->status == SIM_FINISHED) {
        finish(engine);
    } else if (engine->status == SIM_UNFINISHED) {
        engine->status = reason_to_stop(engine);
    }
    return engine->status;
}

double engine_progress(const Engine *engine) {
    return fmin((double)engine->now / (double)engine->scenario->end_micros, 1);
}

double engine_recovery_seconds(const Engine *engine) {
    return cohort_meter_recovery_seconds(&engine->seconds, engine->scenario);
}

double engine_source_recovery_seconds(const Engine *engine, int source) {
    return cohort_meter_recovery_seconds(&engine->sources[source].seconds, engine->scenario);
}

int64_t engine_source_failing_seconds(const Engine *engine, int source) {
    return engine->sources[source].seconds.failing_periods;
}

static void blame_if_more(Excess *excess, int64_t *most, int64_t count, Excess candidate) {
    if (count > *most) {
        *most = count;
        candidate.at_micros = excess->at_micros;
        *excess = candidate;
    }
}

Excess engine_explain_excess(const Engine *engine) {
    const Scenario *scenario = engine->scenario;
    Excess excess = {EXCESS_OTHER, -1, -1, engine->now};
    int64_t most = engine->attempts_begun / 10; // fewer are not the cause
    for (int i = 0; engine->sources && i < scenario->source_count; i++) {
        const SourceState *state = &engine->sources[i];
        blame_if_more(&excess, &most, state->retries.retries, (Excess){EXCESS_RETRIES, i, -1, 0});
        if (scenario->sources[i].kind == SOURCE_USERS) {
            blame_if_more(&excess, &most, state->failures, (Excess){EXCESS_USERS, i, -1, 0});
        }
    }
    for (int i = 0; engine->step_retries && i < scenario->step_count; i++) {
        blame_if_more(&excess, &most, engine->step_retries[i].retries,
                      (Excess){EXCESS_RETRIES, -1, i, 0});
    }
    return excess;
}
