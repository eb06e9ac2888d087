// IN_TURN: decodes a request's body, then queues the request at its executor's handle.
#include "api/base/clock.h"
#include "api/executors/pipeline/turn.h"
#include "api/executors/pipeline/visit.h"

enum { BULKY_BODY_BYTES = 8 << 10 };

static bool decode(Request *request) {
    const Endpoint *endpoint = request->route->endpoint;
    return !endpoint->decode ||
           (request_parse_body(request) && endpoint->decode(request, request->document.root));
}

static void enqueue(Request *request, WorkQueue lane) {
    Handle *handle = request->visit.handle;
    if (handle_enqueue(handle, request)) {
        take_turns(handle, lane);
    }
}

static void decode_and_enqueue(Request *request, WorkQueue lane) {
    if (decode(request)) {
        enqueue(request, lane);
    } else {
        document_free(&request->document); // it may be huge, so not left to an HTTP thread
        request_answer(request);
    }
}

static void decode_in_bulk(Job *job) {
    decode_and_enqueue(CONTAINER_OF(job, Request, job), WORK_BULK);
}

static bool acquire_handle(Request *request) {
    if (!name_is_valid(request->id, strlen(request->id))) {
        return explain_no_executor(request);
    }
    request->visit.handle = table_acquire(request->service, request->id);
    return request->visit.handle || problem_out_of_memory(&request->problem);
}

static void dispatch(Request *request) {
    if (request->streaming) {
        enqueue(request, WORK_HTTP);
    } else if (!acquire_handle(request)) {
        request_answer(request);
    } else if (request->body.length > BULKY_BODY_BYTES) {
        Scheduler *scheduler = request->service->scheduler;
        request->job.run = decode_in_bulk;
        scheduler->schedule(scheduler, WORK_BULK, &request->job);
    } else {
        decode_and_enqueue(request, WORK_HTTP);
    }
}

static void interrupt(Request *request) {
    Handle *handle = request->visit.handle;
    if (handle && handle_unpark(handle, request)) {
        take_turns(handle, WORK_HTTP);
    }
}

static void close_visit(Request *request) {
    Handle *handle = request->visit.handle;
    if (handle) {
        handle->touched_at_micros = monotonic_micros();
        handle_release(handle);
    }
    if (request->counts_as_waiter) {
        request->service->waiters--;
    }
    ARRAY_FREE(&request->memory.allocator, request->visit.commands);
}

const Driver IN_TURN = {
    .max_body_bytes = MAX_JSON_BYTES,
    .dispatch = dispatch,
    .interrupt = interrupt,
    .close = close_visit,
};
