// What stands behind a route.
#ifndef STEPPOOL_API_ROUTES_ENDPOINT_H
#define STEPPOOL_API_ROUTES_ENDPOINT_H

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

extern const Driver ON_THE_SPOT;   // calls `serve` on the HTTP thread
extern const Driver IN_BACKGROUND; // calls `serve` where it may block
extern const Driver IN_TURN;       // calls `serve` in the executor's turn: see pipeline/turn.h

// In rising order of consequence.
typedef enum {
    EFFECT_READ,   // carries the ETag, and honours If-None-Match
    EFFECT_WATCH,  // reads what is not worth caching, and may wait
    EFFECT_CHANGE, // carries the ETag, and honours If-Match
    EFFECT_CREATE,
    EFFECT_DELETE,
} Effect;

// A function that returns false has set the request's problem.
typedef struct {
    const Driver *driver;
    // Read into `request->query`, in this order; at most MAX_QUERY_FIELDS.
    Fields query;
    // Set to read `request->parameters` oneself instead.
    bool reads_own_query;
    // Optional, and quick: the last part of request_open.
    bool (*open)(Request *request);
    // Writes the reply, which begins as an empty 200 of JSON.
    bool (*serve)(Request *request);

    // For IN_TURN.
    Effect effect;
    // Optional: reads the JSON body into `request->visit`, before the turn.
    bool (*decode)(Request *request, json_t *body);
    // Optional, and quick: refuses what this executor cannot answer, so that no 304 hides an error.
    bool (*check)(Request *request, const Executor *executor);
    // Optional: whether serving could hold up an HTTP thread. `executor` is NULL for a creation.
    bool (*is_bulky)(const Request *request, const Executor *executor);
    // Set to be served even when the executor is missing or cannot be replayed.
    bool serves_absent;
} Endpoint;

// About how many threads, tasks or events an HTTP thread may handle for one request.
// Replaying one costs much less than rendering it.
enum { BULKY_ITEMS = 2000, BULKY_REPLAY_COST = 5 * BULKY_ITEMS };

#endif
