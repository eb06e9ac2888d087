#include "api/routes/request.h"

#include <assert.h>

#include "api/base/clock.h"
#include "api/base/json_writer.h"
#include "api/routes/accept.h"
#include "api/routes/service.h"
#include "api/routes/target.h"

const char MEDIA_JSON[] = "application/json";
const char MEDIA_EVENT_STREAM[] = "text/event-stream";
static const char MEDIA_PROBLEM[] = "application/problem+json";

static const Driver *driver_of(const Request *request) {
    return request->route->endpoint->driver;
}

static bool check_declared_size(Request *request) {
    uint64_t limit = driver_of(request)->max_body_bytes;
    if (request->head.content_length > limit) {
        return document_refuse_size(limit, &request->problem);
    }
    return true;
}

void request_open(Request *request, Service *service, const RequestHead *head,
                  void (*ready)(Request *request)) {
    assert(head->method && head->target && ready);
    memset(request, 0, offsetof(Request, problem));
    request->service = service;
    request->ready = ready;
    request->head = *head;
    request->opened_at_micros = monotonic_micros();
    request->memory = account_open(&service->budget, SPEND_ON_GROWTH, SIZE_MAX);
    request->memory.free_bytes = SMALL_REQUEST_BYTES;
    request->body.allocator = &request->memory.allocator;
    request->document.allocator = &request->memory.allocator;
    request->reply.body.allocator = &request->memory.allocator;
    request_reset_reply(request);
    if (target_resolve(request)) {
        check_declared_size(request);
    }
}

bool request_admit(Request *request) {
    if (!request->problem.code && request->route->endpoint->open) {
        request->route->endpoint->open(request);
    }
    return !request->problem.code;
}

void request_gather(Request *request, const char *bytes, size_t length) {
    if (request->body.length + length > MAX_JSON_BYTES) {
        document_refuse_size(MAX_JSON_BYTES, &request->problem);
    } else {
        buffer_add_bytes(&request->body, bytes, length);
    }
    if (request->body.failed) {
        problem_out_of_memory(&request->problem);
    }
    if (request->problem.code) {
        buffer_free(&request->body);
    }
}

bool request_receive(Request *request, const char *bytes, size_t length) {
    if (request->problem.code) {
        return true;
    }
    if (driver_of(request)->receive) {
        return driver_of(request)->receive(request, bytes, length);
    }
    request_gather(request, bytes, length);
    return true;
}

bool request_parse_body(Request *request) {
    Buffer *body = &request->body;
    bool parsed = document_parse(&request->document, body->bytes, body->length, &request->problem);
    buffer_free(body);
    return parsed;
}

// A route that reads no body still takes none that says anything, which it would have to ignore.
static void check_body_is_wanted(Request *request) {
    bool is_wanted = request->route->endpoint->decode || driver_of(request)->receive;
    if (is_wanted || request->body.length == 0) {
        return;
    }
    if (request->body.length > SMALL_REQUEST_BYTES) {
        problem_set(&request->problem, PROBLEM_INVALID, NULL, "This route takes no body.");
    } else if (request_parse_body(request)) {
        fields_read_object(request->document.root, (Fields){0}, NULL, &request->problem);
    }
}

void request_dispatch(Request *request) {
    if (request->streaming) {
        buffer_free(&request->reply.body);
        request->reply.continues = false;
        Interruption time_up = INTERRUPT_TIME_UP;
        atomic_compare_exchange_strong(&request->interruption, &time_up, INTERRUPT_NONE);
    } else if (!request->problem.code) {
        check_body_is_wanted(request);
    }
    if (request->problem.code) {
        request_answer(request);
    } else {
        driver_of(request)->dispatch(request);
    }
}

void request_interrupt(Request *request, Interruption interruption) {
    if (interruption <= request->interruption) {
        return;
    }
    request->interruption = interruption;
    if (request->route && driver_of(request)->interrupt) {
        driver_of(request)->interrupt(request);
    }
}

static void free_reply_body(Request *request) {
    if (request->unsent_bytes > 0) {
        request->service->unsent_bytes -= request->unsent_bytes;
        request->unsent_bytes = 0;
    }
    buffer_free(&request->reply.body);
}

void request_close(Request *request) {
    if (request->route && driver_of(request)->close) {
        driver_of(request)->close(request);
    }
    buffer_free(&request->body);
    free_reply_body(request);
    document_free(&request->document);
}

// Clients add wildcards without meaning much by them. So a wildcard chooses another type only when
// JSON is not acceptable, and never chooses a stream, which may have no end.
bool request_prefers(const Request *request, const char *media_type) {
    Acceptance offered = accept_look_up(request->head.accept, media_type);
    if (offered.weight <= 0) {
        return false;
    }
    double json_weight = accept_look_up(request->head.accept, MEDIA_JSON).weight;
    if (offered.match == ACCEPT_BY_NAME) {
        return offered.weight >= json_weight;
    }
    return json_weight <= 0 && media_type != MEDIA_EVENT_STREAM;
}

bool request_is_head(const Request *request) {
    return strcmp(request->head.method, "HEAD") == 0;
}

void request_reset_reply(Request *request) {
    Reply *reply = &request->reply;
    free_reply_body(request);
    *reply = (Reply){.status = 200, .content_type = MEDIA_JSON, .body = reply->body};
    request->problem.code = PROBLEM_NONE;
}

static void finish_json(Request *request) {
    Buffer *body = &request->reply.body;
    if (request->pretty && !body->failed) {
        Buffer indented = {.allocator = body->allocator};
        json_indent(body, &indented);
        buffer_free(body);
        *body = indented;
    }
    buffer_add(body, "\n");
}

static void reply_with_problem(Request *request) {
    Reply *reply = &request->reply;
    ProblemCode code = request->problem.code;
    buffer_free(&reply->body);
    reply->continues = false;
    if (request->streaming) {
        return;
    }
    reply->status = problem_status(code);
    reply->content_type = MEDIA_PROBLEM;
    reply->asset = NULL;
    reply->location[0] = '\0';
    if (code != PROBLEM_VERSION_MISMATCH) {
        reply->etag[0] = '\0';
    }
    request->memory.spending = SPEND_REGARDLESS;
    problem_render(&request->problem, &reply->body);
    finish_json(request);
    if (reply->body.failed) {
        buffer_free(&reply->body); // the status alone still tells the truth
    }
}

static bool is_read(const Request *request) {
    return request->route && strcmp(request->route->method, "GET") == 0;
}

// Watchers are left out, because one change wakes all of them at once.
static bool is_large_read(const Request *request) {
    return request->reply.body.length > SMALL_REPLY_BYTES && is_read(request) &&
           request->wait_millis == 0;
}

// Clients that do not read their replies must leave room for everyone's changes.
static void count_unsent_reply(Request *request) {
    Service *service = request->service;
    if (service->unsent_bytes > service->budget.limit / 4) {
        problem_set(&request->problem, PROBLEM_BUSY, NULL,
                    "Large replies that other clients have yet to read fill a quarter of "
                    "--max-memory. Retry, or ask for less.");
        return;
    }
    request->unsent_bytes = request->reply.body.capacity;
    service->unsent_bytes += request->unsent_bytes;
}

// A read needs memory only while it is being answered, so the lack of it passes.
static void make_read_retryable(Request *request) {
    if (is_read(request) && request->problem.code == PROBLEM_OUT_OF_CAPACITY) {
        problem_set(
            &request->problem, PROBLEM_BUSY, NULL,
            "There is no memory for this reply now, within --max-memory. Retry, or ask for less.");
    }
}

bool request_finish_reply(Request *request) {
    Reply *reply = &request->reply;
    if (!request->problem.code && reply->content_type == MEDIA_JSON && reply->body.length > 0) {
        finish_json(request);
    }
    if (!request->problem.code && reply->body.failed) {
        problem_out_of_memory(&request->problem);
    }
    if (!request->problem.code && is_large_read(request)) {
        count_unsent_reply(request);
    }
    if (request->problem.code) {
        make_read_retryable(request);
        reply_with_problem(request);
    }
    return !request->problem.code;
}

void request_release(Request *request) {
    if (!request->streaming) {
        http_metrics_count_request(&request->service->metrics, request->route,
                                   request->reply.status,
                                   monotonic_micros() - request->opened_at_micros);
        request->streaming = request->reply.continues;
    }
    request->ready(request);
}

void request_answer(Request *request) {
    request_finish_reply(request);
    request_release(request);
}
