// Runs one replication of a scenario: a discrete-event simulation with one clock.
//
// An *invocation* is one execution of a task. A *call* is a caller that waits for invocations, over
// one or more attempts; a source's request is a call too. One invocation runs at a time, until it
// blocks or ends. Then the next ready one runs, and when none is ready, the next timer fires.
//
// Timers that are due together fire in this order: the ends of waits, the ends of compute steps,
// time-outs, and then arrivals and retries. Within each group, the one set first goes first.
//
//   engine.c      the loop, and the start and end of a replication
//   invocation.c  a task's steps
//   call.c        attempts, time-outs and retries
//   source.c      requests, users and their outcomes
//   station.c     threads and permits
//   cpu.c         cores
//   meter.c       figures over time
//   deadlock.c    circles among the waits that remain at the end
//
// An engine belongs to one thread at a time, and must not move.
#ifndef STEPPOOL_CORE_SCENARIO_ENGINE_ENGINE_H
#define STEPPOOL_CORE_SCENARIO_ENGINE_ENGINE_H

#include <bsd/sys/queue.h>

#include "core/scenario/engine/cohort.h"
#include "core/scenario/engine/timer_wheel.h"
#include "core/scenario/measurements.h"

typedef struct Invocation Invocation;
typedef struct StationState StationState;
typedef struct SourceState SourceState;

STAILQ_HEAD(InvocationList, Invocation);

// An event is a step that is taken or skipped, or a task that is submitted.
typedef struct {
    const Scenario *scenario;
    int replication;
    int64_t bucket_count; // of the timeline; 0 for none
    int64_t max_events;
    double expected_events; // if nothing failed
    bool stops_at_miss;     // with SIM_OBJECTIVE_MISSED, once that is certain
} EngineSetup;

typedef struct {
    int64_t first_attempts;
    int64_t retries;
} RetryCounts;

// What made a replication take more events than its scenario led one to expect.
typedef enum { EXCESS_OTHER, EXCESS_RETRIES, EXCESS_USERS } ExcessCause;

typedef struct {
    ExcessCause cause;
    int source; // the one that retried, or whose users failed; else -1
    int step;   // the one that retried; else -1
    int64_t at_micros;
} Excess;

typedef struct {
    EngineSetup setup;
    const Scenario *scenario;
    Allocator *allocator;
    SimStatus status;

    int64_t now;
    Invocation *running;
    struct InvocationList ready;
    uint32_t attempts_begun;

    StationState *stations;
    SourceState *sources;
    RetryCounts *step_retries; // by step
    Slab invocations;
    Slab calls;
    Slab holds;
    Slab delays;
    Slab cohorts;
    Ziggurat ziggurat;

    int64_t next_checkpoint; // see meter.c
    int64_t last_checkpoint;
    CohortMeter seconds;
    CohortMeter minutes;

    // A CPU's timer moves at each start and end of a step. So the one that was set last stays out
    // of the wheel, until another CPU sets its own.
    StationState *last_cpu;
    uint64_t last_cpu_key; // NO_KEY if it is idle
    TimerWheel timers;

    // The results, once it has finished.
    Measurements measurements;
    Deadlock deadlock;
} Engine;

// Returns false when memory runs out. engine_destroy must follow in any case.
bool engine_init(Engine *engine, const EngineSetup *setup, Allocator *allocator);

// Takes a zeroed engine too.
void engine_destroy(Engine *engine);

// Does one slice of the work, which is 30 to 50 microseconds.
SimStatus engine_advance(Engine *engine);

// Roughly how much is done, from 0 to 1.
double engine_progress(const Engine *engine);

// After SIM_FINISHED. INFINITY if the failures last to the end.
double engine_recovery_seconds(const Engine *engine);
double engine_source_recovery_seconds(const Engine *engine, int source);
int64_t engine_source_failing_seconds(const Engine *engine, int source);

// After SIM_TOO_MANY_EVENTS or SIM_OUT_OF_MEMORY.
Excess engine_explain_excess(const Engine *engine);

#endif
