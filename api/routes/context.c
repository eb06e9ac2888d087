#include "api/routes/context.h"

#include "api/base/clock.h"

// A client that has only closed its sending side looks the same as one that has left. So a replay
// is given up only for a request that is this old.
static const int64_t PATIENCE_MICROS = MICROS_PER_SECOND;

bool context_explain_no_executor(Request *request) {
    return problem_set(&request->problem, PROBLEM_NOT_FOUND, NULL,
                       "There is no executor \"%.100s\". GET /executors lists them.", request->id);
}

bool context_require_executor(Request *request) {
    if (handle_is_broken(context_handle(request))) {
        return problem_set(
            &request->problem, PROBLEM_REPLAY_MISMATCH, NULL,
            "The stored commands of \"%s\" no longer give the results that were reported, "
            "under rules version %d. Export it with GET .../commands, or delete it.",
            request->id, RULES_VERSION);
    }
    if (!context_executor(request)) {
        return context_explain_no_executor(request);
    }
    return true;
}

typedef struct {
    ReplayMonitor monitor;
    const Request *request;
    bool is_abandoned;
} RequestMonitor;

static bool may_go_on(ReplayMonitor *monitor) {
    RequestMonitor *self = CONTAINER_OF(monitor, RequestMonitor, monitor);
    const Request *request = self->request;
    scheduler_yield();
    self->is_abandoned = context_handle(request)->registry->is_stopping ||
                         (request->interruption == INTERRUPT_GONE &&
                          monotonic_micros() - request->opened_at_micros > PATIENCE_MICROS);
    return !self->is_abandoned;
}

bool context_replay_to(Request *request, Moment moment, Pool *past) {
    RequestMonitor watch = {.monitor = {may_go_on}, .request = request};
    if (executor_replay_to(context_executor(request), moment, &request->memory.allocator,
                           &watch.monitor, past)) {
        return true;
    }
    if (watch.is_abandoned) {
        return problem_set(&request->problem, PROBLEM_BUSY, NULL,
                           "The replay was given up, because its connection was closing.");
    }
    return problem_out_of_memory(&request->problem);
}
