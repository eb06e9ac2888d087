// A handle stands for one executor id. It holds the executor, if there is one, and the operations
// that wait for it.
//
// At most one thread owns a handle at a time, and only the owner touches the executor. The mutex
// guards the lists and flags alone, so it is never held for long, and never around other calls.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_HANDLE_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_HANDLE_H

#include <bsd/sys/tree.h>
#include <pthread.h>

#include "api/base/budget.h"
#include "api/base/scheduler.h"
#include "api/executors/pipeline/operation.h"
#include "api/executors/store.h"
#include "core/executor/executor.h"
#include "core/executor/summary.h"

typedef struct Registry Registry;

// What the owner must do before it serves any operation.
typedef struct {
    bool catch_up; // another node has changed the executor; ignored when nobody wants it
    bool evict;    // the executor is gone, or may be; it is unlisted at once
} Actions;

static inline bool actions_are_pending(Actions actions) {
    return actions.catch_up || actions.evict;
}

struct Handle {
    Registry *registry;
    RB_ENTRY(Handle) tree; // under the registry's mutex
    atomic_int references;
    _Atomic int64_t touched_at_micros;

    // Under `mutex`.
    pthread_mutex_t mutex;
    struct OperationList waiting;
    struct OperationList parked[AWAIT_KINDS - 1]; // by Await, less one
    Actions actions;
    bool owned;
    int64_t published_incarnation; // 0 when there is no executor
    Summary published;             // as of the last commit

    // The owner's.
    Executor *executor;
    int64_t incarnation;    // 0 when the id is free
    int64_t broken_version; // the stored version, while handle_is_broken
    int64_t epoch;          // the store's, when the executor was last read
    Account memory;         // the executor's
    Job job;                // runs the pipeline for this handle
    WorkQueue queue;        // where `job` was last scheduled

    char id[];
};

// The memory must be zeroed, with room for the id.
void handle_init(Handle *handle, Registry *registry, const char *id, void (*run)(Job *job));
void handle_destroy(Handle *handle);

// Each of these returns true if it made the caller the owner, who then holds a new reference.

bool handle_enqueue(Handle *handle, Operation *operation);
// Sends a parked operation back to the queue, and keeps one that is being served from parking.
bool handle_interrupt(Handle *handle, Operation *operation);
bool handle_request_catch_up(Handle *handle);
// `was_listed` tells whether there was an executor.
bool handle_request_eviction(Handle *handle, bool *was_listed);
// Succeeds only if the handle holds an executor and has no owner.
bool handle_claim_if_idle(Handle *handle);

// Whether the store has yet to hear of an operation, for --idle-ttl.
bool handle_has_unsaved_touch(const Handle *handle);

// Copies the published summary, or returns false when there is no executor.
bool handle_peek(Handle *handle, Summary *summary);

// The rest is for the owner.

// Must not move.
typedef struct {
    struct OperationList waiting;
    Actions actions;
    bool is_wanted; // some operation waits or is parked
} Work;

void handle_take_work(Handle *handle, Work *work);
// Puts work back, ahead of what has come since. Empties the list.
void handle_return_work(Handle *handle, struct OperationList *operations, Actions actions);
// Takes the pending actions, but only if no operation waits or is parked.
bool handle_take_actions_if_unwanted(Handle *handle);
// Holds an operation until what it awaits happens, or it is interrupted.
void handle_park(Handle *handle, Operation *operation);
// Makes the executor's state known: updates the summary and queues the watchers that it concerns.
void handle_publish(Handle *handle);
// Unlists the executor ahead of dropping it. Returns false if an eviction has got there first.
bool handle_unlist(Handle *handle);
// Gives up ownership, unless there is more work. The caller then releases its reference.
bool handle_disown(Handle *handle);
// Passes ownership, and the owner's reference, to a worker that will run the pipeline.
void handle_schedule(Handle *handle, WorkQueue queue);

// Gives the handle a new, empty executor. Returns false when memory runs out.
bool handle_create_executor(Handle *handle, const Config *config, int64_t incarnation);
// Frees the executor, if there is one, and marks the id as free.
void handle_drop(Handle *handle);

Revision handle_revision(const Handle *handle);

// Whether the id is taken by a stored executor that would not replay.
static inline bool handle_is_broken(const Handle *handle) {
    return handle->incarnation != 0 && !handle->executor;
}

#endif
