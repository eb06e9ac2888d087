// An input is a run of requests, one a line, written as tests/api/node.h describes. Those that wait
// stay open while later ones run. Its size picks the store: none, a private one or a shared one.
#include <stdlib.h>

#include "tests/api/node.h"

enum { MAX_REQUESTS = 24, MAX_JOBS = 4 };

// A simulation may be asked to run for minutes, so its client leaves after a few slices.
static void run_briefly(Call *call) {
    for (int i = 0; i < MAX_JOBS; i++) {
        node_run_job(call->node);
        call_poll(call);
    }
    if (!call->is_done && !STAILQ_EMPTY(&call->node->jobs)) {
        request_interrupt(&call->request, INTERRUPT_GONE);
        call_await(call);
    }
}

// Takes the state before the call, and returns the state after it.
static char *check_effect(Call *call, char *before) {
    const char *method = call->line;
    bool may_change =
        call->status / 100 == 2 && strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0;
    char *after = node_snapshot(call->node);
    NODE_REQUIRE(call->status != 500, call_text(call));
    NODE_REQUIRE(may_change || strcmp(before, after) == 0, call_text(call));
    free(before);
    return after;
}

static void run_requests(FakeStore *store, const char *text, const char *end) {
    Node node;
    node_start(&node, store);
    Call *calls[MAX_REQUESTS];
    size_t count = 0;
    char *state = node_snapshot(&node);
    for (; text < end && count < MAX_REQUESTS; count++) {
        const char *line_end = memchr(text, '\n', (size_t)(end - text));
        calls[count] = call_send_bytes(&node, text, (size_t)((line_end ? line_end : end) - text));
        text = line_end ? line_end + 1 : end;
        run_briefly(calls[count]);
        state = check_effect(calls[count], state);
        for (size_t i = 0; i < count; i++) {
            call_poll(calls[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        call_end(calls[i]);
    }
    if (store) {
        char *stored = stored_snapshot(store);
        NODE_REQUIRE(strcmp(stored, state) == 0, stored);
        free(stored);
    }
    free(state);
    node_stop(&node);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FakeStore store;
    fake_store_init(&store, size % 3 == 2);
    run_requests(size % 3 == 0 ? NULL : &store, (const char *)data, (const char *)data + size);
    fake_store_destroy(&store);
    return 0;
}
