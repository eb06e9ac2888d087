// The pipeline is the one way in which operations reach an executor, whatever the store.
//
// An operation joins the queue of its executor's handle. The thread that finds the handle free
// becomes its owner, and works in rounds. In each round it catches up with the store, serves the
// waiting operations as one transaction, and commits. `run_round` in pipeline.c is all of that, and
// returns what must happen next.
//
// The owner serves everyone's operations, not only its own. It hands the handle to a worker only
// for work that its own thread does not allow. When the store writes in the background, no thread
// waits: the store's committer thread ends the transaction, and serves the quick operations that
// have come meanwhile. So a callback may run on any ThreadKind.
//
// Calls run one way: pipeline -> transaction, cache -> journal -> registry -> handle.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_PIPELINE_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_PIPELINE_H

#include "api/executors/pipeline/registry.h"

// Binds the operation to an id, which need not exist. Returns false when memory runs out, and the
// operation then needs no closing.
bool pipeline_open(Operation *operation, Registry *registry, const char *id, Effect effect,
                   const OperationCallbacks *callbacks);

// The pipeline holds the operation until it calls `complete`, perhaps before this returns. It may
// then be submitted again. `thread` is the caller's.
void pipeline_submit(Operation *operation, ThreadKind thread);

// Has an operation that is parked, or about to be, served once more. May be called at any time
// between open and close.
void pipeline_interrupt(Operation *operation, ThreadKind thread);

// For `serve`, before it first awaits something: counts the operation against the limit on waiters
// until it is closed, or sets the problem.
bool pipeline_admit_waiter(Operation *operation, Problem *problem);

// From now on, operations that have not been served fail, and a load from the store ends early.
// Commits that have begun are finished. Thread-safe.
void pipeline_stop(Registry *registry);

// The pipeline must not be holding the operation.
void pipeline_close(Operation *operation);

#endif
