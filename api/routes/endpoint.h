// An endpoint is what a route does. It declares the query's fields and the handler, and names a
// driver. The driver takes the request from its body to its reply, and decides on which thread the
// handler runs.
#ifndef STEPPOOL_API_ROUTES_ENDPOINT_H
#define STEPPOOL_API_ROUTES_ENDPOINT_H

#include "api/executors/pipeline/operation.h"
#include "api/routes/request.h"
#include "core/executor/executor.h"

// How a kind of request gets from its body to its reply: the API's side of the calls in request.h.
// Each is called on the transport's thread and must not block. `receive` and `dispatch` are not
// called once the request has a problem. All but `dispatch` may be NULL.
typedef struct {
    uint64_t max_body_bytes;
    // By default, request_gather.
    bool (*receive)(Request *request, const char *bytes, size_t length);
    // Ends, now or later, in request_answer or request_release.
    void (*dispatch)(Request *request);
    // `request->interruption` has just risen.
    void (*interrupt)(Request *request);
    void (*close)(Request *request);
} Driver;

// Calls `serve` on the HTTP thread, so it must be quick.
extern const Driver DRIVER_INLINE;
// Calls `serve` on a store worker, where it may block.
extern const Driver DRIVER_WORKER;
// Calls `serve` from the pipeline, on the thread that owns the executor's handle. That may be any
// HTTP thread, a worker, or SQLite's committer. So `serve` must be quick and must not block, unless
// `is_bulky` said otherwise. It may run again after a rollback.
extern const Driver DRIVER_EXECUTOR;

// A function that returns false has set the request's problem.
typedef struct {
    const Driver *driver;
    // Read into `request->query`, in this order; at most MAX_QUERY_FIELDS.
    Fields query;
    // Set to read `request->parameters` oneself instead.
    bool reads_own_query;
    // Optional, and quick: called by request_admit, before the body is read.
    bool (*open)(Request *request);
    // Writes the reply, which begins as an empty 200 of JSON.
    bool (*serve)(Request *request);

    // For DRIVER_EXECUTOR.
    Effect effect;
    // Set when the reply carries no ETag; a read then ignores If-Match and If-None-Match.
    bool omits_etag;
    // Optional: fills in the new context from the query and headers that `open` has checked.
    void (*prepare)(Request *request);
    // Optional: reads the JSON body into the context, before the executor is held.
    bool (*decode)(Request *request, json_t *body);
    // Optional, and quick: refuses what this executor cannot answer, so that no 304 hides an error.
    bool (*check)(Request *request, const Executor *executor);
    // Optional: whether serving needs a bulk worker. `executor` is NULL for a creation.
    bool (*is_bulky)(const Request *request, const Executor *executor);
    // Set to be served even when the executor is missing or cannot be replayed.
    bool serves_absent;
} Endpoint;

#endif
