// Private to the engine: its state, and the functions that its files share.
//
// The work is cut into *transitions*: one action of the running invocation, after a timer if none
// could run. Each takes only a few items from the slabs, which engine.c reserves beforehand.
#ifndef STEPPOOL_CORE_SCENARIO_ENGINE_INTERNAL_H
#define STEPPOOL_CORE_SCENARIO_ENGINE_INTERNAL_H

#include "core/base/minmax.h"
#include "core/pool/pool.h"
#include "core/scenario/engine/arrivals.h"
#include "core/scenario/engine/engine.h"

enum { BATCH_TRANSITIONS = 32, ITEMS_PER_BATCH = BATCH_TRANSITIONS * 2 * COHORTS_PER_REQUEST };

// The engine's loop inlines all that it calls, except the functions with this mark. Deep inside one
// large function, gcc would take them for rare, and make them small instead of fast.
#define OUTSIDE_LOOP __attribute__((flatten, noinline))

// A timer is the first member of its owner.
typedef enum {
    TIMER_WAIT,           // of an Invocation
    TIMER_CPU,            // of a StationState
    TIMER_PERMIT_TIMEOUT, // of an Invocation
    TIMER_CALL_TIMEOUT,   // of a Call
    TIMER_RETRY,          // of a Call
    TIMER_THINK,          // of a Call
    TIMER_SOURCE,         // of a SourceState
} TimerKind;

// Time that an invocation lost, by cause; see measurements_delay.
typedef struct Delay {
    struct Delay *next;
    int64_t micros;
    int cause;
} Delay;

// A permit that is held, and where its holder goes on when it gives the permit back.
typedef struct Hold {
    struct Hold *outer;
    const Step *step;
    uint64_t seed;
    int repeats;
} Hold;

typedef struct {
    Timer timer;
    union {
        struct { // a step's call
            Invocation *parent;
            Delay *inline_delays; // of the copies that it has run itself in this attempt
        };
        struct {            // a request
            Cohort *cohort; // NULL in the warm-up
            uint32_t request_number;
        };
    };
    uint64_t seed;
    int64_t began_at;
    int64_t attempt_began_at;
    uint32_t attempt_id; // 0 between attempts
    int16_t source;      // -1 for a step's call
    int16_t retries;     // so far
    int16_t unsent;      // copies
    int16_t pending;
    uint8_t failure;
    bool is_in_use; // false while it is free
    bool is_measured;
    bool is_running_inline; // the caller runs a copy on its own thread
} Call;

typedef enum {
    STATE_FREE,
    // Running, or ready to.
    STATE_STEPPING,
    STATE_SUBMITTING, // the copies of its outgoing call
    STATE_FAILING,    // it gives back its permits
    STATE_ENDED,      // it has still to tell its caller
    // Blocked.
    STATE_QUEUED,
    STATE_ACQUIRING,
    STATE_WAITING,
    STATE_COMPUTING,
    STATE_CALLING,
} InvocationState;

struct Invocation {
    Timer timer;
    union {
        STAILQ_ENTRY(Invocation) link; // while it is ready, or waits for a permit
        int64_t compute_micros;        // while it computes
        Call *outgoing;                // while it submits or calls
    };
    const Step *step;
    uint64_t seed; // of its innermost hold, or else of the task
    Hold *hold;
    Worker *worker; // NULL unless it has a pool's thread
    Call *call;     // NULL if it was only submitted; out of date unless the attempt ids agree
    Delay *delays;
    int64_t blocked_at;
    int64_t work_micros; // with that of the calls that have returned to it
    uint32_t attempt_id;
    uint32_t request_number;
    int repeats; // of its step, so far
    int16_t task;
    uint8_t state;
    unsigned failure : 4;
    bool is_measured : 1;
    bool is_inline : 1;
};

typedef struct {
    double service_micros;
    uint64_t order; // for ties
    Invocation *invocation;
} Mark;

struct StationState {
    Timer timer; // for the next compute step to end
    const Station *station;
    Engine *engine;
    int index;
    StationCounts *counts; // these two are its own among the engine's measurements
    Histogram *waits;

    // Its *levels*: how many units are in use, and how many tasks wait.
    double busy;
    double queued;
    int64_t changed_at;
    // What has not been booked yet: their integrals over time up to `changed_at`, and the peak.
    double busy_micros;
    double queued_micros;
    double peak_queue;

    Pool pool;
    EventType admission; // what the pool did with the last task that was submitted

    struct InvocationList waiters; // for a permit

    // Of a CPU; see cpu.c.
    double service_micros;
    double speed;
    ARRAY(Mark) marks;
    uint64_t marks_set;
};

struct SourceState {
    Timer timer; // for the next arrival, or the next user to start
    const Source *source;
    int index;
    uint64_t seed;
    uint32_t next_number;
    int64_t users_to_start;
    double most_requests; // that the run will measure
    int64_t failures;     // with the warm-up
    ArrivalProcess arrivals;
    RetryCounts retries;
    CohortMeter seconds;
};

// A seed of its own for each number. Draws never come from a shared sequence, so one request's
// draws cannot depend on what happens to others.
static inline uint64_t derive_seed(uint64_t seed, uint64_t number) {
    return rng_bits(&(Rng){seed + number * UINT64_C(0xD1342543DE82EF95)});
}

// A timer's key is its time, and then its group among those that are due together.
enum { TIMER_GROUP_BITS = 2 };
#define NO_KEY UINT64_MAX

// Longer times are cut to this one, so that the sum of two fits in a key. A run fails if its clock
// gets there.
#define PAST_THE_CLOCK (MAX_ARRIVAL_MICROS + 2)

static inline int64_t clock_micros(double micros) {
    return (int64_t)(micros < PAST_THE_CLOCK ? micros : PAST_THE_CLOCK);
}

// Rounded, and at least one.
static inline int64_t whole_micros(double micros) {
    return max_of(clock_micros(micros + 0.5), 1);
}

static inline uint64_t key_of_timer(TimerKind kind, int64_t due) {
    uint64_t group = kind == TIMER_WAIT ? 0 : kind == TIMER_CPU ? 1 : kind < TIMER_RETRY ? 2 : 3;
    return (uint64_t)due << TIMER_GROUP_BITS | group;
}

// It must not be pending.
static inline void engine_set_timer(Engine *engine, Timer *timer, TimerKind kind, int64_t due) {
    timer_wheel_set(&engine->timers, timer, key_of_timer(kind, due), (uint8_t)kind);
}

// With many tasks in flight, what a task left behind has gone from the processor's cache by the
// time that it goes on. Loads that start early overlap. The item may be NULL.
static inline void prefetch(const void *item, size_t size) {
    const size_t line_bytes = 64;
    // NOLINTBEGIN(performance-no-int-to-ptr)
    for (size_t offset = 0; offset < size; offset += line_bytes) {
        __builtin_prefetch((const void *)((uintptr_t)item + offset));
    }
    __builtin_prefetch((const void *)((uintptr_t)item + size - 1));
    // NOLINTEND(performance-no-int-to-ptr)
}

// Has a blocked invocation run at once. Nothing else may be running.
static inline void engine_resume(Engine *engine, Invocation *invocation, InvocationState state) {
    assert(!engine->running || engine->running == invocation);
    invocation->state = (uint8_t)state;
    engine->running = invocation;
}

// Has it run after those that are ready already.
static inline void engine_make_ready(Engine *engine, Invocation *invocation,
                                     InvocationState state) {
    invocation->state = (uint8_t)state;
    STAILQ_INSERT_TAIL(&engine->ready, invocation, link);
}

static inline void engine_block(Engine *engine, Invocation *invocation, InvocationState state) {
    invocation->state = (uint8_t)state;
    invocation->blocked_at = engine->now;
    engine->running = NULL;
}

// invocation.c

// It is in no list yet, and has no caller.
Invocation *invocation_create(Engine *engine, int task, uint64_t seed, uint32_t request_number,
                              bool is_measured);
void invocation_free(Engine *engine, Invocation *invocation);
// One transition of the running invocation.
void invocation_advance(Engine *engine, Invocation *invocation);
// Moves into the steps of the hold whose permit it has got.
void invocation_enter_hold(Engine *engine, Invocation *invocation);
void invocation_fail(Engine *engine, Invocation *invocation, Failure failure);
void invocation_add_delay(Engine *engine, Invocation *invocation, int cause, int64_t micros);
// Empties the list.
void delays_free(Engine *engine, Delay **delays);

// Whether a caller still waits for it.
static inline bool invocation_is_awaited(const Invocation *invocation) {
    return invocation->call && invocation->call->attempt_id == invocation->attempt_id;
}

// The invocation that waits for this one, or NULL.
static inline Invocation *invocation_parent(const Invocation *invocation) {
    bool has_parent = invocation_is_awaited(invocation) && invocation->call->source < 0;
    return has_parent ? invocation->call->parent : NULL;
}

// call.c

void call_start(Engine *engine, Call *call);
void call_start_step(Engine *engine, Invocation *parent, uint64_t seed);
void call_submit_step(Engine *engine, Invocation *parent, uint64_t seed);
OUTSIDE_LOOP void call_submit_copy(Engine *engine, Call *call);
void call_begin_attempt(Engine *engine, Call *call);
void call_fail_attempt(Engine *engine, Call *call, Failure failure);
// Tells the caller, if there still is one, how the invocation has ended.
OUTSIDE_LOOP void call_report(Engine *engine, Invocation *invocation);
void call_free(Engine *engine, Call *call);

// source.c

void source_init(Engine *engine, int index);
// Whether it will miss its objective, whatever becomes of its other requests.
bool source_must_miss(const Engine *engine, const SourceState *state);
void source_fire(Engine *engine, SourceState *state);
void source_send(Engine *engine, Call *request);
// `last` is the invocation that made the request succeed, or NULL if it has failed.
void source_end_request(Engine *engine, Call *request, Failure failure, const Invocation *last);

// station.c

typedef enum { ADMISSION_TAKEN, ADMISSION_REJECTED, ADMISSION_CALLER_RUNS } Admission;

bool station_init(Engine *engine, int index);
void station_destroy(StationState *state, Allocator *allocator);
// A new invocation is made ready, queued or freed. One that was taken may be lost in silence.
Admission station_admit(Engine *engine, Invocation *invocation);
void station_release_thread(Engine *engine, Invocation *invocation);
void station_acquire_permit(Engine *engine, Invocation *invocation);
void station_release_permit(Engine *engine, int resource);
void station_time_out_waiter(Engine *engine, Invocation *invocation);

// cpu.c

void cpu_compute(Engine *engine, Invocation *invocation, int64_t micros);
void cpu_end_step(Engine *engine, StationState *cpu);

// meter.c

// Call it before a station's levels change. Returns the time since the last change.
static inline double meter_integrate(const Engine *engine, StationState *state) {
    double elapsed = (double)(engine->now - state->changed_at);
    state->busy_micros += state->busy * elapsed;
    state->queued_micros += state->queued * elapsed;
    state->changed_at = engine->now;
    return elapsed;
}

// Call it after a queue may have grown.
static inline void meter_note_peak(StationState *state) {
    state->peak_queue = state->queued > state->peak_queue ? state->queued : state->peak_queue;
}

// Counts a wait that ends now.
void meter_count_wait(Engine *engine, const StationState *state, Invocation *invocation,
                      int64_t micros);
// Counts a task that the station turns away.
void meter_count_shed(Engine *engine, const StationState *state, const Invocation *invocation,
                      StationCount count);
// Moves the clock to `next_checkpoint`, and books the time since the last one.
__attribute__((noinline, cold)) void meter_pass_checkpoint(Engine *engine);
void meter_finish(Engine *engine);

static inline void meter_count(const StationState *state, const Invocation *invocation,
                               StationCount count) {
    state->counts->counts[count] += invocation->is_measured;
}

// deadlock.c

// For when nothing more can happen: the circle that closed first.
Deadlock deadlock_find(const Engine *engine);

#endif
