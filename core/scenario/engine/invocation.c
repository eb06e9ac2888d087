// One execution of a task: its steps in order, and then its end.
#include "core/scenario/engine/internal.h"

Invocation *invocation_create(Engine *engine, int task, uint64_t seed, uint32_t request_number,
                              bool is_measured) {
    Invocation *invocation = slab_take(&engine->invocations);
    // Every member is named, or else gcc would first clear all of it, which is slow.
    *invocation = (Invocation){
        .timer = {{NULL, NULL}, 0},
        .link = {NULL},
        .step = scenario_first_step(engine->scenario, task),
        .seed = seed,
        .hold = NULL,
        .worker = NULL,
        .call = NULL,
        .delays = NULL,
        .blocked_at = engine->now,
        .work_micros = 0,
        .attempt_id = 0,
        .request_number = request_number,
        .repeats = 0,
        .task = (int16_t)task,
        .state = STATE_QUEUED,
        .failure = FAILURE_NONE,
        .is_measured = is_measured,
        .is_inline = false,
    };
    engine->measurements.events++;
    return invocation;
}

void delays_free(Engine *engine, Delay **delays) {
    for (Delay *delay; (delay = *delays);) {
        *delays = delay->next;
        slab_give(&engine->delays, delay);
    }
}

void invocation_free(Engine *engine, Invocation *invocation) {
    delays_free(engine, &invocation->delays);
    invocation->state = STATE_FREE;
    slab_give(&engine->invocations, invocation);
}

void invocation_add_delay(Engine *engine, Invocation *invocation, int cause, int64_t micros) {
    if (micros <= 0) {
        return;
    }
    for (Delay *delay = invocation->delays; delay; delay = delay->next) {
        if (delay->cause == cause) {
            delay->micros += micros;
            return;
        }
    }
    Delay *delay = slab_take(&engine->delays);
    *delay = (Delay){invocation->delays, micros, cause};
    invocation->delays = delay;
}

// Each repeat of each step has its own seed, so changing one step leaves the others' draws alone.
static uint64_t step_seed(const Invocation *invocation) {
    return derive_seed(invocation->seed,
                       invocation->step->position << 32 | (uint32_t)invocation->repeats);
}

void invocation_enter_hold(Engine *engine, Invocation *invocation) {
    Hold *hold = slab_take(&engine->holds);
    *hold = (Hold){invocation->hold, invocation->step, invocation->seed, invocation->repeats};
    invocation->hold = hold;
    invocation->seed = step_seed(invocation);
    invocation->step++;
    invocation->repeats = 0;
}

static void leave_hold(Engine *engine, Invocation *invocation) {
    Hold *hold = invocation->hold;
    invocation->hold = hold->outer;
    invocation->step = hold->step;
    invocation->seed = hold->seed;
    invocation->repeats = hold->repeats;
    slab_give(&engine->holds, hold);
    station_release_permit(engine, invocation->step->station);
}

static void end(Engine *engine, Invocation *invocation) {
    engine->running = NULL;
    call_report(engine, invocation);
    invocation_free(engine, invocation);
}

// Leaves the innermost hold, or else ends the task. The thread takes its next task first, so that
// task runs before the caller is told.
static void unwind(Engine *engine, Invocation *invocation) {
    if (invocation->hold) {
        leave_hold(engine, invocation);
        return;
    }
    if (invocation->worker) {
        station_release_thread(engine, invocation);
    }
    if (STAILQ_EMPTY(&engine->ready)) {
        end(engine, invocation);
    } else {
        engine->running = NULL;
        engine_make_ready(engine, invocation, STATE_ENDED);
    }
}

void invocation_fail(Engine *engine, Invocation *invocation, Failure failure) {
    invocation->failure = failure & 0xF;
    engine_resume(engine, invocation, STATE_FAILING);
}

// The same for every step of the task. No step has it as its own, since repeats count from 1.
static uint64_t shared_seed(const Invocation *invocation) {
    uint64_t seed = invocation->seed;
    for (const Hold *hold = invocation->hold; hold; hold = hold->outer) {
        seed = hold->seed;
    }
    return derive_seed(seed, 0);
}

static int64_t draw_work(Engine *engine, Invocation *invocation, uint64_t seed) {
    const Scenario *scenario = engine->scenario;
    const Step *step = invocation->step;
    double factor = scenario->duration_factor;
    if (step->has_share) {
        seed = shared_seed(invocation);
        factor *= step->share;
    }
    double micros =
        durations_draw(&step->length, &(Rng){seed}, &engine->ziggurat, invocation->request_number) *
        factor;
    if (step->incidents != 0) {
        micros *= scenario_slowdown(scenario, step, engine->now);
    }
    if (!(micros <= MAX_TASK_MICROS)) {
        engine->status = SIM_TASK_TOO_LONG;
        return 1;
    }
    int64_t work = whole_micros(micros);
    if (invocation->is_measured) {
        invocation->work_micros += work;
        engine->measurements.work_micros += work;
    }
    return work;
}

static void begin_step(Engine *engine, Invocation *invocation, uint64_t seed) {
    switch (invocation->step->kind) {
    case STEP_WAIT:
        engine_set_timer(engine, &invocation->timer, TIMER_WAIT,
                         engine->now + draw_work(engine, invocation, seed));
        engine_block(engine, invocation, STATE_WAITING);
        break;
    case STEP_COMPUTE:
        cpu_compute(engine, invocation, draw_work(engine, invocation, seed));
        break;
    case STEP_HOLD:
        station_acquire_permit(engine, invocation);
        break;
    case STEP_CALL:
        call_start_step(engine, invocation, seed);
        break;
    default:
        call_submit_step(engine, invocation, seed);
        break;
    }
}

static void take_step(Engine *engine, Invocation *invocation) {
    if (invocation->repeats == invocation->step->times) {
        invocation->step += invocation->step->span;
        invocation->repeats = 0;
    }
    const Step *step = invocation->step;
    if (step->kind == STEP_END) {
        unwind(engine, invocation);
        return;
    }
    engine->measurements.events++;
    invocation->repeats++;
    uint64_t seed = step_seed(invocation);
    if (step->chance >= 1 || rng_uniform_from(seed) < step->chance) {
        begin_step(engine, invocation, seed);
    }
}

void invocation_advance(Engine *engine, Invocation *invocation) {
    switch (invocation->state) {
    case STATE_STEPPING:
        take_step(engine, invocation);
        break;
    case STATE_SUBMITTING:
        call_submit_copy(engine, invocation->outgoing);
        break;
    case STATE_FAILING:
        unwind(engine, invocation);
        break;
    default:
        assert(invocation->state == STATE_ENDED);
        end(engine, invocation);
        break;
    }
}
