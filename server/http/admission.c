// Admission decides from a request's headers alone whether it may go on: its origin, its token, its
// framing, and whether the server is stopping. A refusal becomes the request's problem.
#include <stdlib.h>
#include <strings.h>

#include "server/http/connection.h"

// A refused body up to this size is read and dropped, which keeps the connection open.
enum { SMALL_BODY_BYTES = 64 << 10 };

static const char *header(const Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection->mhd, MHD_HEADER_KIND, name);
}

bool admission_is_preflight(const Connection *connection) {
    return connection->caller.origin && strcmp(connection->request.head.method, "OPTIONS") == 0 &&
           header(connection, "Access-Control-Request-Method");
}

static bool check_encoding(Connection *connection, const char *name, const char *usual) {
    const char *value = header(connection, name);
    if (value && strcasecmp(value, usual) != 0) {
        return problem_set(&connection->request.problem, PROBLEM_MALFORMED, NULL,
                           "%s: %.40s is not supported. Send the body uncompressed.", name, value);
    }
    return true;
}

static enum MHD_Result count_length(void *count, enum MHD_ValueKind kind, const char *name,
                                    const char *value) {
    (void)kind;
    (void)value;
    *(int *)count += !strcasecmp(name, "Content-Length") || !strcasecmp(name, "Transfer-Encoding");
    return MHD_YES;
}

// A proxy might go by the other one, and so take part of a body for a request.
static bool check_one_length(Connection *connection) {
    int count = 0;
    MHD_get_connection_values(connection->mhd, MHD_HEADER_KIND, count_length, &count);
    if (count > 1) {
        return problem_set(&connection->request.problem, PROBLEM_MALFORMED, NULL,
                           "The body's length is given twice. Send one Content-Length or one "
                           "Transfer-Encoding.");
    }
    return true;
}

// Counting comes first, so a drain either sees this request or is seen by it.
static bool check_not_draining(Connection *connection) {
    Http *http = connection->thread->http;
    http->requests_in_flight++;
    connection->is_in_flight = !http->draining;
    if (connection->is_in_flight) {
        return true;
    }
    http->requests_in_flight--;
    return problem_set(&connection->request.problem, PROBLEM_BUSY, NULL,
                       "The server is shutting down.");
}

static void open_request(Connection *connection, const char *method, void (*ready)(Request *)) {
    const char *length = header(connection, "Content-Length");
    RequestHead head = {
        .method = method,
        .target = connection->target,
        .accept = header(connection, "Accept"),
        .if_match = header(connection, "If-Match"),
        .if_none_match = header(connection, "If-None-Match"),
        .last_event_id = header(connection, "Last-Event-ID"),
        .content_length = length ? strtoull(length, NULL, 10) : 0,
    };
    connection->caller = (Caller){
        .host = header(connection, "Host"),
        .origin = header(connection, "Origin"),
        .authorization = header(connection, "Authorization"),
    };
    request_open(&connection->request, connection->thread->http->service, &head, ready);
}

// A preflight is let through whatever its path and even while draining, so that the page gets to
// read the real request's error.
static bool may_go_on(Connection *connection) {
    const AccessPolicy *access = connection->thread->http->access;
    Request *request = &connection->request;
    if (!access_check_origin(access, &connection->caller, request)) {
        return false;
    }
    if (admission_is_preflight(connection)) {
        request->problem.code = PROBLEM_NONE;
        return true;
    }
    if (!access_check_token(access, &connection->caller, request) ||
        !check_not_draining(connection) ||
        !check_encoding(connection, "Transfer-Encoding", "chunked") ||
        !check_encoding(connection, "Content-Encoding", "identity")) {
        return false;
    }
    return request_admit(request);
}

// A reply that is queued before the body has been read closes the connection, so only a body that
// is large, or of unknown size, is worth refusing early.
bool admission_open_request(Connection *connection, const char *method,
                            void (*ready)(Request *request)) {
    open_request(connection, method, ready);
    if (!check_one_length(connection)) {
        return true;
    }
    if (may_go_on(connection) && !admission_is_preflight(connection)) {
        return false;
    }
    return connection->request.head.content_length > SMALL_BODY_BYTES ||
           header(connection, "Transfer-Encoding") || header(connection, "Expect");
}
