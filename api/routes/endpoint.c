// The drivers for requests that concern no single executor.
#include "api/routes/endpoint.h"

#include "api/routes/service.h"

static void serve_now(Request *request) {
    request->memory.spending = SPEND_ON_READING;
    request->route->endpoint->serve(request);
    request_answer(request);
}

static void run_job(Job *job) {
    serve_now(CONTAINER_OF(job, Request, job));
}

static void serve_later(Request *request) {
    Scheduler *scheduler = request->service->scheduler;
    request->job.run = run_job;
    scheduler->schedule(scheduler, WORK_STORE, &request->job);
}

const Driver DRIVER_INLINE = {.max_body_bytes = MAX_JSON_BYTES, .dispatch = serve_now};
const Driver DRIVER_WORKER = {.max_body_bytes = MAX_JSON_BYTES, .dispatch = serve_later};
