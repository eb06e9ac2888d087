// A caller's attempts. Each attempt submits its copies, and ends when all have succeeded, when one
// has failed, or when its time is up. That cancels nothing: the copies only lose their caller.
#include "core/scenario/engine/internal.h"

static bool is_request(const Call *call) {
    return call->source >= 0;
}

static const Caller *caller_of(const Engine *engine, const Call *call) {
    return is_request(call) ? &engine->scenario->sources[call->source].caller
                            : &call->parent->step->caller;
}

static RetryCounts *retry_counts(Engine *engine, const Call *call) {
    return is_request(call) ? &engine->sources[call->source].retries
                            : &engine->step_retries[call->parent->step - engine->scenario->steps];
}

// Copies are numbered from 1, and 0 is for the attempt's own draws.
static uint64_t attempt_seed(const Call *call, int copy) {
    return derive_seed(call->seed, (uint64_t)call->retries << 32 | (uint32_t)copy);
}

void call_free(Engine *engine, Call *call) {
    call->is_in_use = false;
    slab_give(&engine->calls, call);
}

static void open_attempt(Engine *engine, Call *call) {
    call->attempt_id = ++engine->attempts_begun;
    call->attempt_began_at = engine->now;
    call->unsent = (int16_t)caller_of(engine, call)->copies;
    call->pending = 0;
    call->failure = FAILURE_NONE;
}

static void close_attempt(Engine *engine, Call *call) {
    call->attempt_id = 0;
    if (!is_request(call)) {
        delays_free(engine, &call->inline_delays);
    }
    timer_wheel_cancel(&engine->timers, &call->timer);
}

void call_begin_attempt(Engine *engine, Call *call) {
    open_attempt(engine, call);
    if (is_request(call)) {
        engine->measurements.sources[call->source].attempts += call->is_measured;
        call_submit_copy(engine, call);
    } else {
        engine_resume(engine, call->parent, STATE_SUBMITTING);
    }
}

void call_start(Engine *engine, Call *call) {
    call->began_at = engine->now;
    retry_counts(engine, call)->first_attempts++;
    call_begin_attempt(engine, call);
}

static Call *create_for_step(Engine *engine, Invocation *parent, uint64_t seed) {
    Call *call = slab_take(&engine->calls);
    *call = (Call){
        .parent = parent,
        .seed = seed,
        .began_at = engine->now,
        .source = -1,
        .is_in_use = true,
        .is_measured = parent->is_measured,
    };
    parent->outgoing = call;
    return call;
}

void call_start_step(Engine *engine, Invocation *parent, uint64_t seed) {
    call_start(engine, create_for_step(engine, parent, seed));
}

static bool may_retry(const Call *call, const Caller *caller, const RetryCounts *counts) {
    const double rounding = 1e-9; // 0.1 of 30 is 3, though in binary it may be a little less
    double budget = caller->retry_budget * (double)counts->first_attempts + rounding;
    return call->retries < caller->retries && (double)(counts->retries + 1) <= budget;
}

static double draw_backoff(const Call *call, const Caller *caller) {
    if (caller->backoff_micros == 0) {
        return 0;
    }
    double full = caller->backoff_micros * pow(caller->backoff_factor, call->retries - 1);
    return round(full * (1 - caller->jitter * rng_uniform_from(attempt_seed(call, 0))));
}

static void block_parent(Engine *engine, const Call *call) {
    if (!is_request(call) && engine->running == call->parent) {
        engine_block(engine, call->parent, STATE_CALLING);
    }
}

void call_fail_attempt(Engine *engine, Call *call, Failure failure) {
    close_attempt(engine, call);
    RetryCounts *counts = retry_counts(engine, call);
    const Caller *caller = caller_of(engine, call);
    if (may_retry(call, caller, counts)) {
        counts->retries++;
        call->retries++;
        engine_set_timer(engine, &call->timer, TIMER_RETRY,
                         engine->now + clock_micros(draw_backoff(call, caller)));
        block_parent(engine, call);
    } else if (is_request(call)) {
        source_end_request(engine, call, failure, NULL);
    } else {
        invocation_fail(engine, call->parent, failure);
        call_free(engine, call);
    }
}

// The copy that ended last is the one that the caller waited for, so its delays are the caller's.
static void succeed(Engine *engine, Call *call, Invocation *last) {
    close_attempt(engine, call);
    invocation_add_delay(engine, last, cause_of_earlier_attempts(engine->scenario),
                         call->attempt_began_at - call->began_at);
    if (is_request(call)) {
        source_end_request(engine, call, FAILURE_NONE, last);
        return;
    }
    for (Delay *delay; (delay = last->delays);) {
        Delay moved = *delay;
        last->delays = delay->next;
        slab_give(&engine->delays, delay);
        invocation_add_delay(engine, call->parent, moved.cause, moved.micros);
    }
    engine_resume(engine, call->parent, STATE_STEPPING);
    call_free(engine, call);
}

// The time-out is only set here, because a caller that runs a copy itself cannot time out.
static void await_copies(Engine *engine, Call *call) {
    int64_t timeout = caller_of(engine, call)->timeout_micros;
    if (timeout != NEVER && !timer_is_pending(&call->timer)) {
        int64_t due = max_of(call->attempt_began_at + timeout, engine->now);
        engine_set_timer(engine, &call->timer, TIMER_CALL_TIMEOUT, due);
    }
    block_parent(engine, call);
}

static void attach(Call *call, Invocation *copy) {
    call->unsent--;
    call->pending++;
    copy->call = call;
    copy->attempt_id = call->attempt_id;
}

static void run_inline(Engine *engine, Call *call, Invocation *copy) {
    call->is_running_inline = copy->is_inline = true;
    block_parent(engine, call);
}

// A copy that is submitted after its caller has run others was held up by whatever held up those.
static void inherit_delays(Engine *engine, const Call *call, Invocation *copy) {
    for (const Delay *delay = call->inline_delays; delay; delay = delay->next) {
        if (!slab_reserve(&engine->delays, engine->allocator, 1 + ITEMS_PER_BATCH)) {
            engine->status = SIM_OUT_OF_MEMORY;
            return;
        }
        invocation_add_delay(engine, copy, delay->cause, delay->micros);
    }
}

void call_submit_copy(Engine *engine, Call *call) {
    const Caller *caller = caller_of(engine, call);
    uint64_t seed = attempt_seed(call, caller->copies - call->unsent + 1);
    uint32_t number = is_request(call) ? call->request_number : call->parent->request_number;
    Invocation *copy = invocation_create(engine, caller->task, seed, number, call->is_measured);
    attach(call, copy);
    if (!is_request(call)) {
        inherit_delays(engine, call, copy);
    }
    Admission admission = station_admit(engine, copy);
    if (admission == ADMISSION_REJECTED) {
        call_fail_attempt(engine, call, FAILURE_REJECTED);
    } else if (admission == ADMISSION_CALLER_RUNS) {
        run_inline(engine, call, copy);
    } else if (call->unsent == 0) {
        await_copies(engine, call);
    }
}

// It becomes a call only if the task must run on this thread.
void call_submit_step(Engine *engine, Invocation *parent, uint64_t seed) {
    Invocation *child = invocation_create(engine, parent->step->caller.task, derive_seed(seed, 1),
                                          parent->request_number, parent->is_measured);
    Admission admission = station_admit(engine, child);
    if (admission == ADMISSION_REJECTED) {
        invocation_fail(engine, parent, FAILURE_REJECTED);
    } else if (admission == ADMISSION_CALLER_RUNS) {
        Call *call = create_for_step(engine, parent, seed);
        open_attempt(engine, call);
        attach(call, child);
        run_inline(engine, call, child);
    } else {
        engine->measurements.background_tasks += parent->is_measured;
    }
}

static void take_report(Engine *engine, Call *call, Invocation *copy) {
    call->pending--;
    if (!is_request(call) && call->parent->step->kind == STEP_CALL) {
        call->parent->work_micros += copy->work_micros;
    }
    if (call->failure == FAILURE_NONE) {
        call->failure = copy->failure;
    }
    if (call->is_running_inline && !copy->is_inline) {
        return;
    }
    call->is_running_inline = false;
    if (call->failure != FAILURE_NONE) {
        call_fail_attempt(engine, call, call->failure);
    } else if (call->unsent > 0) {
        delays_free(engine, &call->inline_delays);
        call->inline_delays = copy->delays;
        copy->delays = NULL;
        engine_resume(engine, call->parent, STATE_SUBMITTING);
    } else if (call->pending > 0) {
        await_copies(engine, call);
    } else {
        succeed(engine, call, copy);
    }
}

void call_report(Engine *engine, Invocation *invocation) {
    Measurements *measurements = &engine->measurements;
    if (!invocation->call) {
        measurements->background_successes += invocation->is_measured && !invocation->failure;
    } else if (invocation_is_awaited(invocation)) {
        take_report(engine, invocation->call, invocation);
    } else {
        measurements->wasted_micros += invocation->work_micros;
    }
}
