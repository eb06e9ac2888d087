// The place of one executor id: the executor, if there is one, and the requests that want it.
//
// At most one thread owns a handle at a time, and only the owner touches the executor. The mutex
// guards the lists and flags alone, so it is never held for long, and never around other calls.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_HANDLE_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_HANDLE_H

#include "api/routes/service.h"
#include "core/executor/summary.h"

TAILQ_HEAD(RequestList, Request);

// Removes and returns the first request, or NULL.
static inline Request *take_first(struct RequestList *list) {
    Request *request = TAILQ_FIRST(list);
    if (request) {
        TAILQ_REMOVE(list, request, visit.link);
    }
    return request;
}

// What the next turn must do before it serves anyone. Each outranks those before it.
typedef enum {
    CHORE_NONE,
    CHORE_SHED,     // free a stored executor that no turn is using, unnoticed by its watchers
    CHORE_CATCH_UP, // another node has changed it; ignored when nobody is watching
    CHORE_DROP,     // it is gone, or may be; it is unlisted at once
} Chore;

struct Handle {
    Service *service;
    RB_ENTRY(Handle) tree; // under the table's mutex
    atomic_int references;
    _Atomic int64_t touched_at_micros;

    // Under `mutex`.
    pthread_mutex_t mutex;
    struct RequestList waiting;
    struct RequestList parked[AWAIT_KINDS - 1]; // by Await, less one
    Chore chore;
    bool owned;
    int64_t published_incarnation; // 0 when there is no executor
    Summary published;             // as of the last durable turn

    // The owner's.
    Executor *executor;
    int64_t incarnation;    // 0 when the id is free
    int64_t broken_version; // the stored version, while handle_is_broken
    int64_t epoch;          // the store's, when the executor was last read
    Account memory;         // the executor's
    Job job;
    WorkQueue lane;

    char id[];
};

void handle_init(Handle *handle, Service *service, const char *id);
void handle_destroy(Handle *handle);

// Each of these three returns true if it made the caller the owner, who then holds a new reference.
bool handle_enqueue(Handle *handle, Request *request);
// Sends a parked request back to the queue.
bool handle_unpark(Handle *handle, Request *request);
bool handle_assign(Handle *handle, Chore chore, bool *was_listed);

// Whether the store has yet to hear of a request, for --idle-ttl.
bool handle_has_unsaved_touch(const Handle *handle);

// Copies the published summary, or returns false when there is no executor.
bool handle_peek(Handle *handle, Summary *summary);

// The rest is for the owner.

// Takes the waiting requests and the chore. `is_wanted` tells if any request waits or is parked.
Chore handle_take_work(Handle *handle, struct RequestList *requests, bool *is_wanted);
// Puts work back, ahead of what has come since. Empties the list.
void handle_return_work(Handle *handle, struct RequestList *requests, Chore chore);
// Holds a request until what it awaits happens, or it is interrupted.
void handle_park(Handle *handle, Request *request);
// Makes the executor's state known: updates the summary and queues the watchers that it concerns.
void handle_publish(Handle *handle);
// Unlists the executor ahead of dropping it. Returns false if a CHORE_DROP has got there first.
bool handle_unlist(Handle *handle);
// Gives up ownership, unless there is more work. The caller then releases its reference.
bool handle_disown(Handle *handle);

// Gives the handle a new, empty executor. Returns false when memory runs out.
bool handle_adopt(Handle *handle, const Config *config, int64_t incarnation);
// Frees the executor, if there is one, and marks the id as free.
void handle_drop(Handle *handle);

Revision handle_revision(const Handle *handle);

// Whether the id is taken by a stored executor that would not replay.
static inline bool handle_is_broken(const Handle *handle) {
    return handle->incarnation != 0 && !handle->executor;
}

#endif
