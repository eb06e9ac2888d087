// The registry holds the handles, in a tree ordered by id, and all that they share.
//
// Its one mutex guards look-up, insertion and removal only, and is taken before any handle's.
// Handles are reference-counted, so deleting an executor during an operation is safe.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_REGISTRY_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_REGISTRY_H

#include "api/executors/pipeline/handle.h"

typedef struct {
    int64_t max_executors;
    int64_t max_waiters;
    int64_t idle_ttl_seconds; // 0 for never
} RegistryLimits;

RB_HEAD(HandleTree, Handle);

// Thread-safe, and must not move.
struct Registry {
    RegistryLimits limits;
    Budget *budget;
    Scheduler *scheduler;
    Store *store; // NULL for memory only

    // Under `mutex`.
    pthread_mutex_t mutex;
    struct HandleTree by_id;
    Account memory; // for the handles themselves

    _Atomic int64_t loaded_executors;
    _Atomic int64_t waiters; // long polls and streams
    atomic_bool is_stopping; // see pipeline_stop
    StoreVisitor on_change;  // the cache's subscription to a shared store

    // For housekeeping.
    int64_t started_at_micros;
    _Atomic int64_t swept_at_micros;
    int64_t probed_at_micros;
};

// Borrows the last three for as long as it lives.
void registry_init(Registry *registry, RegistryLimits limits, Budget *budget, Scheduler *scheduler,
                   Store *store);
// No references may be left.
void registry_destroy(Registry *registry);

// Each of these two returns a new reference, or NULL.

// The handle for this id. If there is none, an empty one is made, with `run` as its job. NULL means
// no memory.
Handle *registry_acquire(Registry *registry, const char *id, void (*run)(Job *job));
Handle *registry_find(Registry *registry, const char *id);

// A handle that holds nothing leaves the registry with its last reference.
void registry_release(Handle *handle);
// For the owner: gives up ownership and its reference, or returns false if there is more work.
bool registry_release_if_done(Handle *handle);

#define EVERY_ID ((IdRange){"", "", SIZE_MAX})

// Calls `visit` on each handle in the range, with a reference but no mutex held, until it has
// returned true `range.limit` times.
void registry_walk(Registry *registry, IdRange range, bool (*visit)(Handle *handle, void *context),
                   void *context);

// Sets the problem once the pipeline is stopping.
bool registry_check_running(const Registry *registry, Problem *problem);

// Returns true for STORE_OK, and otherwise sets the problem that the status means.
bool registry_check_store(const Registry *registry, StoreStatus status, Problem *problem);

#endif
