// An operation is one read or change of one executor, as the pipeline sees it. The caller embeds it
// in a struct of its own and supplies the callbacks, so the pipeline knows nothing of HTTP.
//
// The pipeline runs on several kinds of thread, and so do the callbacks. Each operation has a cost,
// and is served only on a thread that allows that cost.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_OPERATION_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_OPERATION_H

#include <bsd/sys/queue.h>

#include "api/base/problem.h"

typedef struct Handle Handle;
typedef struct Operation Operation;

typedef enum {
    COST_QUICK,    // small, and never blocks
    COST_BLOCKING, // small, but may wait for the store
    COST_BULK,     // a large reply or a replay
} Cost;

// About how many threads, tasks or events a quick operation may handle. Replaying one costs much
// less than rendering it.
enum { BULKY_ITEMS = 2000, BULKY_REPLAY_COST = 5 * BULKY_ITEMS };

typedef enum {
    THREAD_EVENT_LOOP,   // an HTTP thread, which has other clients to serve
    THREAD_COMMITTER,    // the store's own thread (SQLite's), between two of its commits
    THREAD_STORE_WORKER, // of WORK_STORE
    THREAD_BULK_WORKER,  // of WORK_BULK
} ThreadKind;

static inline bool thread_allows(ThreadKind thread, Cost cost) {
    switch (cost) {
    case COST_BLOCKING:
        return thread == THREAD_STORE_WORKER || thread == THREAD_BULK_WORKER;
    case COST_BULK:
        return thread == THREAD_BULK_WORKER;
    default:
        return true;
    }
}

typedef enum { EFFECT_READ, EFFECT_CHANGE, EFFECT_CREATE, EFFECT_DELETE } Effect;

// What a parked operation waits for. Deletion ends every kind of wait.
typedef enum { AWAIT_NOTHING, AWAIT_CHANGE, AWAIT_EVENT, AWAIT_TERMINATION, AWAIT_KINDS } Await;

typedef struct {
    bool failed;  // the pipeline undoes what the operation did; its reply is still sent
    Await awaits; // set when there is no reply yet: the operation is parked, and served again
    size_t reply_bytes;
} OperationResult;

// Each is called by the handle's owner, with no mutex held, on any kind of thread.
typedef struct {
    // Whether serving it now would be COST_BULK. Must be quick itself.
    bool (*is_bulky)(const Operation *operation);
    // Reads or changes the executor, and prepares the reply without sending it. A deletion only
    // says whether it may go ahead: the pipeline deletes.
    OperationResult (*serve)(Operation *operation);
    // Forgets the last `serve`, because its transaction was rolled back.
    void (*roll_back)(Operation *operation);
    // Gives the operation back to the caller. If `problem` is NULL the prepared reply is true and
    // durable; otherwise the problem is the reply.
    void (*complete)(Operation *operation, const Problem *problem);
} OperationCallbacks;

struct Operation {
    // Constant from pipeline_open on.
    const OperationCallbacks *callbacks;
    Effect effect;
    Handle *handle;

    // The rest is private to the pipeline.
    TAILQ_ENTRY(Operation) link;
    bool is_parked;      // under the handle's mutex
    bool is_interrupted; // under the handle's mutex; it lasts until the next submission
    bool counts_as_waiter;
    bool changed_executor;
    int conflicts;
    Await awaits;
};

TAILQ_HEAD(OperationList, Operation);

// Removes and returns the first operation, or NULL.
static inline Operation *operation_list_pop(struct OperationList *list) {
    Operation *operation = TAILQ_FIRST(list);
    if (operation) {
        TAILQ_REMOVE(list, operation, link);
    }
    return operation;
}

#endif
