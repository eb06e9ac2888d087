// An input is a scenario, and its size picks the question. A refusal must be the input's fault and
// say why, a reply must be JSON, and nothing may be left allocated.
#include <string.h>

#include "tests/api/node.h"

enum { MAX_JOBS = 6 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const TARGETS[] = {
        "run",  "run?series=3", "capacity",
        "tune", "remedies",     "edit?set=resources.db.size=3&set=objective.failedFraction=0"};
    Node node;
    node_start(&node, NULL);
    Allocator system = allocator_system();
    Buffer line = {.allocator = &system};
    buffer_printf(&line, "POST /scenarios/%s ", TARGETS[size % COUNT_OF(TARGETS)]);
    buffer_add_bytes(&line, (const char *)data, size);
    Call *call = call_send_bytes(&node, line.bytes, line.length);
    // It may ask for minutes of work, so its client leaves after a few slices.
    for (int i = 0; i < MAX_JOBS && !call_poll(call); i++) {
        node_run_job(&node);
    }
    if (!call_poll(call)) {
        request_interrupt(&call->request, INTERRUPT_GONE);
    } else if (call->status != 200) {
        NODE_REQUIRE(call->status / 100 == 4 || call->status == 507, call_text(call));
        NODE_REQUIRE(strstr(call_text(call), "\"detail\":\"") &&
                         !strstr(call_text(call), "\"detail\":\"\""),
                     call_text(call));
    }
    call_end(call);
    buffer_free(&line);
    node_stop(&node);
    return 0;
}
