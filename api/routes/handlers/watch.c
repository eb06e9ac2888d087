// Long polls and event streams. Each is an ordinary read. When it has nothing to say yet, the
// pipeline parks it, and later serves it again from its cursor.
#include <stdlib.h>

#include "api/base/json_writer.h"
#include "api/executors/render/render.h"
#include "api/routes/context.h"
#include "api/routes/handlers/handlers.h"
#include "core/base/minmax.h"

enum { DEFAULT_LIMIT = 1000, MAX_LIMIT = 10000, MAX_WAIT_MILLIS = 60000, HEARTBEAT_MILLIS = 15000 };

enum { WAIT_MILLIS, AFTER, LIMIT };
static const Field QUERY[] = {
    [WAIT_MILLIS] = {"waitMillis", FIELD_INTEGER, .max = MAX_WAIT_MILLIS},
    [AFTER] = {"after", FIELD_INTEGER, .max = MAX_EXACT_INTEGER},
    [LIMIT] = {"limit", FIELD_INTEGER, .min = 1, .max = MAX_LIMIT},
};

static bool open_poll(Request *request) {
    request->wait_millis = request->query[WAIT_MILLIS].integer;
    request->may_take_long = request->wait_millis > 0;
    return true;
}

static bool may_wait(const Request *request) {
    return request->wait_millis > 0 && request->interruption == INTERRUPT_NONE;
}

static bool admit_waiter(Request *request) {
    return pipeline_admit_waiter(&context_of(request)->operation, &request->problem);
}

static bool wait_for(Request *request, Await awaited) {
    if (!admit_waiter(request)) {
        return false;
    }
    context_of(request)->awaits = awaited;
    return true;
}

// Whether the executor that the request began with is gone, even if its id is in use again.
static bool has_outlived_executor(Request *request) {
    Cursor *cursor = &context_of(request)->cursor;
    int64_t incarnation = context_handle(request)->incarnation;
    if (cursor->incarnation == 0) {
        cursor->incarnation = incarnation;
    }
    return cursor->incarnation != incarnation;
}

static bool require_same_executor(Request *request) {
    if (has_outlived_executor(request)) {
        return context_explain_no_executor(request);
    }
    return context_require_executor(request);
}

static bool await_termination(Request *request) {
    if (!require_same_executor(request)) {
        return false;
    }
    bool terminated = context_executor(request)->pool.run_state == RUN_TERMINATED;
    if (!terminated && may_wait(request)) {
        return wait_for(request, AWAIT_TERMINATION);
    }
    if (!terminated && request->wait_millis > 0 && request->interruption == INTERRUPT_DRAINING) {
        return problem_set(
            &request->problem, PROBLEM_BUSY, NULL,
            "The server is shutting down, before the executor terminated or time was up.");
    }
    json_begin_object(&request->reply.body, NULL);
    json_write_bool(&request->reply.body, "result", terminated);
    json_end_object(&request->reply.body);
    return true;
}

const Endpoint TERMINATION = {
    .driver = &DRIVER_EXECUTOR,
    .effect = EFFECT_READ,
    .omits_etag = true,
    .query = {QUERY, WAIT_MILLIS + 1},
    .open = open_poll,
    .serve = await_termination,
};

// The last seq of the request's next page, which is its cursor's when there is nothing new.
static int64_t page_end(const Request *request, const Executor *executor) {
    int64_t after = context_of(request)->cursor.seq;
    int64_t limit = value_integer_or(request->query[LIMIT], DEFAULT_LIMIT);
    int64_t unseen = history_last_seq(&executor->history) - after;
    return unseen <= 0 ? after : after + min_of(unseen, limit);
}

static bool poll_events(Request *request) {
    if (!require_same_executor(request)) {
        return false;
    }
    const Executor *executor = context_executor(request);
    int64_t after = context_of(request)->cursor.seq;
    int64_t end = page_end(request, executor);
    if (end == after && may_wait(request)) {
        return wait_for(request, AWAIT_EVENT);
    }
    Buffer *out = &request->reply.body;
    json_begin_object(out, NULL);
    render_events(out, executor, after, end);
    json_write_int(out, "next", end);
    json_end_object(out);
    return true;
}

// Every message has an id, so a client that has seen no event yet still resumes on the same
// executor.
static void begin_message(Buffer *out, const char *name, const Cursor *cursor) {
    if (name) {
        buffer_printf(out, "event: %s\n", name);
    }
    buffer_add(out, "id: ");
    buffer_add_int(out, cursor->incarnation);
    buffer_add(out, "-");
    buffer_add_int(out, cursor->seq);
    buffer_add(out, "\ndata: ");
}

static void end_message(Buffer *out) {
    buffer_add(out, "\n\n");
}

static void write_new_messages(Request *request) {
    const Executor *executor = context_executor(request);
    const History *history = &executor->history;
    Cursor *cursor = &context_of(request)->cursor;
    Buffer *out = &request->reply.body;
    for (int64_t end = page_end(request, executor); cursor->seq < end;) {
        cursor->seq++;
        begin_message(out, NULL, cursor);
        render_event(out, executor, cursor->seq);
        end_message(out);
    }
    if (cursor->seq >= history_last_seq(history) && cursor->version != history_version(history)) {
        cursor->version = history_version(history);
        Summary summary = summary_of(&executor->pool, cursor->version);
        begin_message(out, "version", cursor);
        render_summary(out, request->id, &summary);
        end_message(out);
    }
}

static bool stream_events(Request *request) {
    Reply *reply = &request->reply;
    reply->content_type = MEDIA_EVENT_STREAM;
    reply->continues = false;
    if (has_outlived_executor(request)) {
        begin_message(&reply->body, "deleted", &context_of(request)->cursor);
        json_begin_object(&reply->body, NULL);
        json_write_name(&reply->body, "id", request->id);
        json_end_object(&reply->body);
        end_message(&reply->body);
        return true;
    }
    if (!context_require_executor(request) || !admit_waiter(request)) {
        return false;
    }
    write_new_messages(request);
    reply->continues = request->interruption <= INTERRUPT_TIME_UP && !request_is_head(request);
    if (reply->body.length > 0 || reply->body.failed || !reply->continues) {
        return true;
    }
    if (may_wait(request)) {
        return wait_for(request, AWAIT_CHANGE);
    }
    buffer_add(&reply->body, ": heartbeat\n\n");
    return true;
}

static bool is_stream(const Request *request) {
    return request_prefers(request, MEDIA_EVENT_STREAM);
}

// A stream resumes after its Last-Event-ID, if it has one. Returns false if that is malformed.
static bool read_first_cursor(const Request *request, Cursor *cursor) {
    *cursor = (Cursor){.seq = request->query[AFTER].integer, .version = -1};
    const char *last_id = request->head.last_event_id;
    if (!last_id || !*last_id || !is_stream(request)) {
        return true;
    }
    char *end;
    cursor->incarnation = strtoll(last_id, &end, 10);
    cursor->seq = *end == '-' ? strtoll(end + 1, &end, 10) : -1;
    return cursor->incarnation > 0 && cursor->seq >= 0 && *end == '\0';
}

static bool open_events(Request *request) {
    if (!is_stream(request)) {
        return open_poll(request);
    }
    request->wait_millis = HEARTBEAT_MILLIS;
    request->may_take_long = true;
    Cursor cursor;
    if (!read_first_cursor(request, &cursor)) {
        return problem_invalid(
            &request->problem, "Last-Event-ID",
            "must be the id of a message from this stream. To start after a seq, use ?after=.");
    }
    return true;
}

static void prepare_events(Request *request) {
    read_first_cursor(request, &context_of(request)->cursor);
}

static bool events_are_bulky(const Request *request, const Executor *executor) {
    return page_end(request, executor) - context_of(request)->cursor.seq > BULKY_ITEMS;
}

static bool serve_events(Request *request) {
    return is_stream(request) ? stream_events(request) : poll_events(request);
}

const Endpoint EVENTS = {
    .driver = &DRIVER_EXECUTOR,
    .effect = EFFECT_READ,
    .omits_etag = true,
    .serves_absent = true,
    .query = FIELDS(QUERY),
    .open = open_events,
    .prepare = prepare_events,
    .is_bulky = events_are_bulky,
    .serve = serve_events,
};
