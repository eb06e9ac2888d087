// DRIVER_EXECUTOR turns a request into an operation of the executors' pipeline. It decodes the body
// first, so that the executor is not held meanwhile. When the pipeline serves the operation, it
// checks the request's conditions and calls the endpoint's handler.
#include <inttypes.h>
#include <stdio.h>

#include "api/routes/allowance.h"
#include "api/routes/context.h"
#include "api/routes/service.h"

enum { BULKY_BODY_BYTES = 8 << 10 };

static const Endpoint *endpoint_of(const Request *request) {
    return request->route->endpoint;
}

// An entity tag holds the incarnation, so that a re-created id never matches an old tag.
static void etag_format(Revision revision, char etag[ETAG_SIZE]) {
    snprintf(etag, ETAG_SIZE, "\"%" PRIx64 "-%" PRId64 "\"", (uint64_t)revision.incarnation,
             revision.version);
}

// Whether an If-Match or If-None-Match header is "*" or lists this revision. A free id matches
// nothing. A tag still counts when a proxy has marked it as weak, or a shell has eaten its quotes.
static bool etag_is_listed(Revision revision, const char *header) {
    static const char BETWEEN_TAGS[] = " \t,\"W/";
    if (revision.incarnation == 0) {
        return false;
    }
    char etag[ETAG_SIZE];
    etag_format(revision, etag);
    size_t bare_length = strlen(etag) - 2;
    for (const char *at = header; *(at += strspn(at, BETWEEN_TAGS));) {
        size_t length = strcspn(at, BETWEEN_TAGS);
        if (length == bare_length && memcmp(at, etag + 1, length) == 0) {
            return true;
        }
        at += length;
    }
    return strcmp(header, "*") == 0;
}

static bool is_cacheable_read(const Endpoint *endpoint) {
    return endpoint->effect == EFFECT_READ && !endpoint->omits_etag;
}

static bool is_not_modified(const Request *request) {
    return request->head.if_none_match && is_cacheable_read(endpoint_of(request)) &&
           etag_is_listed(handle_revision(context_handle(request)), request->head.if_none_match);
}

static bool check_if_match(Request *request) {
    Effect effect = endpoint_of(request)->effect;
    if (!request->head.if_match || (effect == EFFECT_READ && endpoint_of(request)->omits_etag)) {
        return true;
    }
    Revision revision = handle_revision(context_handle(request));
    if (etag_is_listed(revision, request->head.if_match)) {
        return true;
    }
    if (revision.incarnation == 0 && effect == EFFECT_CREATE) {
        return problem_set(&request->problem, PROBLEM_VERSION_MISMATCH, NULL,
                           "If-Match was sent, but there is no such executor yet.");
    }
    if (revision.incarnation == 0) {
        return context_explain_no_executor(request);
    }
    etag_format(revision, request->reply.etag);
    return problem_set(&request->problem, PROBLEM_VERSION_MISMATCH, NULL,
                       "If-Match is not the current ETag, %s: the executor is at version %" PRId64
                       ". Nothing was done.",
                       request->reply.etag, revision.version);
}

// A creation over an existing executor fails anyway, and that error comes first (RFC 9110, 13.2.1).
static bool check_if_none_match(Request *request) {
    Effect effect = endpoint_of(request)->effect;
    Revision revision = handle_revision(context_handle(request));
    if (!request->head.if_none_match || effect == EFFECT_READ || effect == EFFECT_CREATE ||
        !etag_is_listed(revision, request->head.if_none_match)) {
        return true;
    }
    etag_format(revision, request->reply.etag);
    return problem_set(&request->problem, PROBLEM_VERSION_MISMATCH, NULL,
                       "If-None-Match matches the current ETag, %s. Nothing was done.",
                       request->reply.etag);
}

static bool run_handler(Request *request) {
    const Endpoint *endpoint = endpoint_of(request);
    if (!endpoint->serves_absent && !context_require_executor(request)) {
        return false;
    }
    const Executor *executor = context_executor(request);
    if (executor && endpoint->check && !endpoint->check(request, executor)) {
        return false;
    }
    if (!check_if_match(request) || !check_if_none_match(request)) {
        return false;
    }
    if (is_not_modified(request)) {
        request->reply.status = 304;
        return true;
    }
    return endpoint->serve(request);
}

// The pipeline's callbacks.

static bool is_bulky(const Operation *operation) {
    const Request *request = CONTAINER_OF(operation, ExecutorContext, operation)->request;
    const Endpoint *endpoint = endpoint_of(request);
    const Handle *handle = operation->handle;
    if (handle_is_broken(handle) && is_cacheable_read(endpoint)) {
        return true; // an export then reads the store
    }
    bool has_work = handle->executor || endpoint->effect == EFFECT_CREATE;
    if (!has_work || !endpoint->is_bulky || is_not_modified(request)) {
        return false;
    }
    return endpoint->is_bulky(request, handle->executor);
}

static OperationResult serve(Operation *operation) {
    ExecutorContext *context = CONTAINER_OF(operation, ExecutorContext, operation);
    Request *request = context->request;
    context->awaits = AWAIT_NOTHING;
    context->cursor_before = context->cursor;
    allowance_grant(request);
    bool is_served = run_handler(request);
    allowance_withdraw(request);
    if (is_served && !endpoint_of(request)->omits_etag) {
        etag_format(handle_revision(operation->handle), request->reply.etag);
    }
    if (context->awaits != AWAIT_NOTHING) {
        return (OperationResult){.awaits = context->awaits};
    }
    bool failed = !request_finish_reply(request);
    return (OperationResult){.failed = failed, .reply_bytes = request->reply.body.length};
}

static void roll_back(Operation *operation) {
    ExecutorContext *context = CONTAINER_OF(operation, ExecutorContext, operation);
    context->cursor = context->cursor_before;
    request_reset_reply(context->request);
}

static void complete(Operation *operation, const Problem *problem) {
    Request *request = CONTAINER_OF(operation, ExecutorContext, operation)->request;
    if (problem) {
        request->problem = *problem;
        request_finish_reply(request);
    }
    request_release(request);
}

static const OperationCallbacks CALLBACKS = {is_bulky, serve, roll_back, complete};

// The driver's callbacks.

// A connection has one context at most, small beside its buffer, so the budget does not count it.
static bool open_context(Request *request) {
    const Endpoint *endpoint = endpoint_of(request);
    Service *service = request->service;
    if (!name_is_valid(request->id, strlen(request->id))) {
        return context_explain_no_executor(request);
    }
    ExecutorContext *context = allocator_alloc(service->budget.source, sizeof *context);
    if (!context) {
        return problem_out_of_memory(&request->problem);
    }
    if (!pipeline_open(&context->operation, &service->registry, request->id, endpoint->effect,
                       &CALLBACKS)) {
        allocator_free(service->budget.source, context, sizeof *context);
        return problem_out_of_memory(&request->problem);
    }
    context->request = request;
    request->state = context;
    request->may_take_long |= endpoint->effect == EFFECT_READ; // it may need a replay
    if (endpoint->prepare) {
        endpoint->prepare(request);
    }
    return true;
}

static bool decode(Request *request) {
    const Endpoint *endpoint = endpoint_of(request);
    if (!endpoint->decode) {
        return true;
    }
    if (!request_parse_body(request)) {
        return false;
    }
    return endpoint->decode(request, request->document.root);
}

static void decode_and_submit(Request *request, ThreadKind thread) {
    if (!decode(request)) {
        document_free(&request->document); // it may be huge, so not left to an HTTP thread
        request_answer(request);
        return;
    }
    pipeline_submit(&context_of(request)->operation, thread);
}

static void decode_on_worker(Job *job) {
    decode_and_submit(CONTAINER_OF(job, Request, job), THREAD_BULK_WORKER);
}

static void dispatch(Request *request) {
    if (request->streaming) {
        pipeline_submit(&context_of(request)->operation, THREAD_EVENT_LOOP);
    } else if (!open_context(request)) {
        request_answer(request);
    } else if (request->body.length > BULKY_BODY_BYTES) {
        Scheduler *scheduler = request->service->scheduler;
        request->job.run = decode_on_worker;
        scheduler->schedule(scheduler, WORK_BULK, &request->job);
    } else {
        decode_and_submit(request, THREAD_EVENT_LOOP);
    }
}

static void interrupt(Request *request) {
    ExecutorContext *context = request->state;
    if (context) {
        pipeline_interrupt(&context->operation, THREAD_EVENT_LOOP);
    }
}

static void close_context(Request *request) {
    ExecutorContext *context = request->state;
    if (context) {
        pipeline_close(&context->operation);
        ARRAY_FREE(&request->memory.allocator, context->commands);
        allocator_free(request->service->budget.source, context, sizeof *context);
    }
}

const Driver DRIVER_EXECUTOR = {
    .max_body_bytes = MAX_JSON_BYTES,
    .dispatch = dispatch,
    .interrupt = interrupt,
    .close = close_context,
};
