// A thread pool as a deterministic state machine: commands in, events out. It keeps no history, so
// a live executor and a simulation of ten million tasks can both be built on it.
//
// A pool belongs to one thread at a time and must not move. Callers read its members freely, and
// change them only through these functions.
#ifndef STEPPOOL_CORE_POOL_POOL_H
#define STEPPOOL_CORE_POOL_POOL_H

#include "core/pool/command.h"
#include "core/pool/queue.h"
#include "core/pool/workers.h"

typedef struct ModelOps ModelOps;

typedef struct {
    // How many there have been of each type. No history and no run has room for 2^32.
    uint32_t events[EVENT_TYPE_COUNT];
    int64_t event_count;
    int64_t submitted;
    int64_t wake_ups;
    int64_t largest_pool_size;
    int64_t largest_queue_size;
} Counters;

typedef struct {
    Config config;
    RunState run_state;
    bool holds_events; // during a step
    int16_t stopping;  // MANUAL: threads on their last task
    int64_t now;
    Counters counters;
    Workers workers;
    TaskQueue queue;
    int64_t in_flight;     // TOMCAT: its count of submitted tasks, leaks included
    int64_t terminates_at; // NEVER unless TIDYING

    const ModelOps *ops;
    Allocator *allocator;
    EventSink sink;
    ARRAY(Event) held; // a step's events, until they can be put in thread order
} Pool;

_Static_assert(MANUAL_MAX_THREADS <= INT16_MAX, "every thread may be stopping");

// `config` must have passed config_check, and `allocator` must outlive the pool. Returns false,
// with nothing to destroy, when memory runs out.
bool pool_init(Pool *pool, const Config *config, Allocator *allocator, EventSink sink);
void pool_destroy(Pool *pool);

// Starts over but keeps the memory, so commands that ran once can run again without failing.
void pool_reset(Pool *pool, const Config *config);

// Takes all the memory that the command could need. Nothing observable changes.
bool pool_reserve(Pool *pool, const Command *command);

// Gives back threads that were reserved but never needed. What has run can still run again.
void pool_trim(Pool *pool);

// The most events that the command could cause now.
int64_t pool_event_bound(const Pool *pool, const Command *command);

// Runs a reserved command that the model has; a patch must have passed config_check_change.
// OP_COMPLETE_TASK goes to pool_complete_task instead, since a pool cannot find a task by its key.
// `number` stands for the command's name in events: a task's key, or a thread's number.
Outcome pool_apply(Pool *pool, const Command *command, uint32_t number);

// Reserves and submits in one. Returns false, with nothing changed, when memory runs out.
bool pool_submit(Pool *pool, const Task *task);

// Jumps from one due timer to the next, so the cost follows the events and not the steps.
// Needs no memory.
StopReason pool_step(Pool *pool, int64_t steps, Until until);

// The same, and calls `after_step` whenever a step that had work is over. It may give open tasks
// their ends.
StopReason pool_step_observed(Pool *pool, int64_t steps, Until until,
                              void (*after_step)(void *context), void *context);

// Has the worker's open task end after that many steps.
void pool_set_remaining_steps(Pool *pool, Worker *worker, int64_t steps);

// Has the worker's task, open or not, end in the next step.
Refusal pool_complete_task(Pool *pool, Worker *worker, bool failed);

// These two are for a JDK or TOMCAT pool whose tasks are all open. Each first moves the clock.

// As pool_submit, after the keep-alives that run out at `now`.
bool pool_submit_open_task(Pool *pool, const Task *task, int64_t now);

// Ends the worker's task ahead of those keep-alives. Returns whether the worker took a queued task.
bool pool_finish_open_task(Pool *pool, Worker *worker, int64_t now);

// Whether a task submitted now would meet the rejection policy or a shutdown.
bool pool_would_reject(const Pool *pool);

// How many threads would take queued tasks, if every running task ended.
int64_t pool_lasting_threads(const Pool *pool);

// Whether tasks are queued with no thread that could ever take one.
bool pool_is_stranded(const Pool *pool);

#endif
