// The context of a request to one executor: what DRIVER_EXECUTOR and the handlers keep between
// decoding the body and sending the reply. It exists from the request's dispatch to its close.
#ifndef STEPPOOL_API_ROUTES_CONTEXT_H
#define STEPPOOL_API_ROUTES_CONTEXT_H

#include <assert.h>

#include "api/executors/pipeline/pipeline.h"
#include "api/routes/routes.h"

// How far a watcher has got in one executor's history.
typedef struct {
    int64_t incarnation; // 0 until it is first served
    int64_t seq;
    int64_t version;
} Cursor;

typedef struct {
    Request *request;
    Operation operation;

    // The decoded body: one command, or a list of them and perhaps a config.
    Command command;
    ARRAY(Command) commands;
    Config config;
    size_t thread_count; // in a creation, how many of the commands come from `threads`
    bool wants_results;

    // For watchers.
    Await awaits; // a handler sets this when it has nothing to say yet
    Cursor cursor;
    Cursor cursor_before; // what a rollback restores
} ExecutorContext;

static inline ExecutorContext *context_of(const Request *request) {
    assert(request->route->endpoint->driver == &DRIVER_EXECUTOR && request->state);
    return request->state;
}

// The rest is for an endpoint's `check`, `is_bulky` and `serve`, whose thread owns the handle.

static inline Handle *context_handle(const Request *request) {
    return context_of(request)->operation.handle;
}

// NULL when the executor is missing or would not replay.
static inline Executor *context_executor(const Request *request) {
    return context_handle(request)->executor;
}

// Sets the problem unless the handle holds a working executor.
bool context_require_executor(Request *request);

// As executor_replay_to, but it gives up when nobody waits for the reply, and sets the problem.
bool context_replay_to(Request *request, Moment moment, Pool *past);

// Sets the problem, and returns false. It needs no context.
bool context_explain_no_executor(Request *request);

#endif
