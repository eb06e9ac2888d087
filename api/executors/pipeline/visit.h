// One request's part in a turn. Everything here is for the handle's owner.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_VISIT_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_VISIT_H

#include "api/executors/pipeline/handle.h"

static inline Effect visit_effect(const Request *request) {
    return request->route->endpoint->effect;
}

static inline Executor *visit_executor(const Request *request) {
    return request->visit.handle->executor;
}

// The least lane on which the request may be served.
WorkQueue visit_lane(const Request *request);

// Runs the shared checks and the handler. It leaves a sealed reply or a request that awaits
// something; after a problem, the executor is as it was.
void visit_serve(Request *request);

// Sets the problem unless the handle holds a working executor.
bool require_executor(Request *request);
bool explain_no_executor(Request *request);

#endif
