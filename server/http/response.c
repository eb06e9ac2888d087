// From the API's reply to a response, with the headers that are HTTP's own business.
#include <ctype.h>
#include <netinet/in.h>
#include <stdio.h>

#include "api/base/clock.h"
#include "server/http/connection.h"
#include "server/log.h"

enum { STREAM_BLOCK_BYTES = 1024, LOGGED_METHOD_SIZE = 16, LOGGED_PATH_SIZE = 300 };

static const char CONTENT_SECURITY_POLICY[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static void add(struct MHD_Response *response, const char *name, const char *value) {
    if (value[0] != '\0') {
        MHD_add_response_header(response, name, value);
    }
}

static void add_cors_headers(struct MHD_Response *response, const Connection *connection) {
    const AccessPolicy *access = connection->thread->http->access;
    if (access->cors_origins->count > 0) {
        add(response, "Vary", "Origin");
    }
    if (access_shares_with(access, connection->caller.origin)) {
        add(response, "Access-Control-Allow-Origin", connection->caller.origin);
        add(response, "Access-Control-Expose-Headers", "ETag, Location, Retry-After");
    }
}

static void add_problem_headers(struct MHD_Response *response, const Request *request) {
    ProblemCode code = request->problem.code;
    if (code == PROBLEM_UNAUTHORIZED) {
        add(response, "WWW-Authenticate", "Bearer realm=\"steppool\"");
    } else if (code == PROBLEM_METHOD_NOT_ALLOWED) {
        add(response, "Allow", request->reply.allow);
    } else if (problem_is_transient(code)) {
        add(response, "Retry-After", "1");
    }
}

static void add_content_headers(struct MHD_Response *response, const Reply *reply) {
    if (reply->status != MHD_HTTP_NO_CONTENT && reply->status != MHD_HTTP_NOT_MODIFIED) {
        add(response, "Content-Type", reply->content_type);
    }
    add(response, "ETag", reply->etag);
    add(response, "Location", reply->location);
    if (reply->content_type != MEDIA_JSON) {
        add(response, "Cache-Control", "no-cache");
        add(response, "X-Content-Type-Options", "nosniff");
    }
    if (reply->asset) {
        add(response, "Content-Security-Policy", CONTENT_SECURITY_POLICY);
    } else if (reply->continues) {
        add(response, "X-Accel-Buffering", "no"); // or nginx would hold the events back
    }
}

// A space would forge a field, and some readers end a line at characters beyond ASCII.
static const char *as_log_field(const char *text, char *field, size_t size) {
    snprintf(field, size, "%s", *text ? text : "-");
    for (char *c = field; *c; c++) {
        *c = isgraph((unsigned char)*c) ? *c : '?';
    }
    return field;
}

// The query is left out, as it may hold a token.
static void log_access(const Connection *connection, unsigned status, size_t bytes) {
    const struct sockaddr *client =
        MHD_get_connection_info(connection->mhd, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    Address peer = {.length = client->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6)
                                                            : sizeof(struct sockaddr_in)};
    memcpy(&peer.storage, client, peer.length);
    char address[ADDRESS_TEXT_SIZE];
    address_format(&peer, address);
    const Request *request = &connection->request;
    double millis = (double)(monotonic_micros() - request->opened_at_micros) / MICROS_PER_MILLI;
    char method[LOGGED_METHOD_SIZE];
    char path[LOGGED_PATH_SIZE];
    log_info("%s %s %s %u %zuB %.3fms", address,
             as_log_field(request->head.method, method, sizeof method),
             as_log_field(connection->path, path, sizeof path), status, bytes, millis);
}

static bool queue(Connection *connection, unsigned status, struct MHD_Response *response,
                  size_t bytes) {
    const Http *http = connection->thread->http;
    add_cors_headers(response, connection);
    if (http->draining) {
        add(response, "Connection", "close");
    }
    if (http->access_log) {
        log_access(connection, status, bytes);
    }
    bool queued = MHD_queue_response(connection->mhd, status, response) == MHD_YES;
    MHD_destroy_response(response);
    return queued;
}

// The bytes are not copied: the request keeps them until the response has been sent.
static struct MHD_Response *respond_with(const char *bytes, size_t length) {
    return MHD_create_response_from_buffer(length, (void *)bytes, MHD_RESPMEM_PERSISTENT);
}

// A 304 must not state a length other than that of the 200. Before 1.0, libmicrohttpd leaves the
// length out only by closing the connection, which would cost a polling client far more.
static void omit_length(struct MHD_Response *response) {
#if MHD_VERSION >= 0x00097701
    MHD_set_response_options(response, MHD_RF_HEAD_ONLY_RESPONSE, MHD_RO_END);
#else
    (void)response;
#endif
}

bool response_send(Connection *connection) {
    const Reply *reply = &connection->request.reply;
    size_t length = reply->asset ? reply->asset->length : reply->body.length;
    struct MHD_Response *response =
        reply->continues
            ? MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES,
                                                connection_stream, connection, NULL)
            : respond_with(reply->asset ? reply->asset->bytes : reply->body.bytes, length);
    if (!response) {
        return false;
    }
    if (reply->status == MHD_HTTP_NOT_MODIFIED) {
        omit_length(response);
    }
    add_content_headers(response, reply);
    add_problem_headers(response, &connection->request);
    return queue(connection, reply->status, response, length);
}

bool response_send_preflight(Connection *connection) {
    struct MHD_Response *response = respond_with(NULL, 0);
    if (!response) {
        return false;
    }
    add(response, "Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, PATCH, DELETE");
    add(response, "Access-Control-Allow-Headers",
        "Authorization, Content-Type, If-Match, If-None-Match, Last-Event-ID");
    add(response, "Access-Control-Max-Age", "600");
    return queue(connection, MHD_HTTP_NO_CONTENT, response, 0);
}
