// The API in this process and on this thread, with a client that stands in for the transport.
//
// What must hold for every request is checked here, and aborts if it does not: `ready` comes once,
// JSON is valid, an ETag names a stored version, and a stopped node holds no memory.
#ifndef STEPPOOL_TESTS_API_NODE_H
#define STEPPOOL_TESTS_API_NODE_H

#include "api/routes/service.h"
#include "tests/api/fake_store.h"
#include "tests/support/failing_allocator.h"

#define NODE_REQUIRE(condition, context) ((condition) ? (void)0 : node_abort(#condition, context))
_Noreturn void node_abort(const char *claim, const char *context);

// Must not move. Jobs run on the spot, but for those of simulations and of a paused node.
typedef struct {
    Scheduler scheduler;
    bool is_paused; // so that requests gather, and share a transaction
    struct JobQueue jobs;
    FailingAllocator memory;
    FakeStore *store;
    Service service;
} Node;

enum { NODE_MAX_EXECUTORS = 4 };

// `store` may be NULL.
void node_start(Node *node, FakeStore *store);
void node_stop(Node *node);

// Runs the job that has waited longest, or returns false if there is none.
bool node_run_job(Node *node);
// Ends a pause, and runs every job.
void node_resume(Node *node);

// All that can be read of all executors, to compare. The caller frees it.
char *node_snapshot(Node *node);
// The same from a new node, which knows only what was stored.
char *stored_snapshot(FakeStore *store);

typedef struct {
    Request request;
    Node *node;
    char *line;
    bool is_held; // by the API
    bool is_done;
    unsigned status; // 0 until a reply, or a stream's first piece, has come
    bool is_json;
    char etag[ETAG_SIZE];
    Allocator allocator;
    Buffer received;
} Call;

// Sends "METHOD TARGET BODY". The body is optional, and may be preceded by headers that each end
// with a tab: "POST /executors/a/step If-Match: *\t{}".
Call *call_send_bytes(Node *node, const char *line, size_t length);
PRINTF_LIKE(2) Call *call_send(Node *node, const char *format, ...);

// Takes what the API has handed over, and returns whether the reply is complete.
bool call_poll(Call *call);
// Runs every job; then lets a long poll time out, or drains a stream. Returns the call.
Call *call_await(Call *call);
// Sends and awaits.
#define call_now(...) call_await(call_send(__VA_ARGS__))

// The body so far.
const char *call_text(Call *call);
// Awaits and frees the call, and returns its status.
unsigned call_end(Call *call);

#endif
