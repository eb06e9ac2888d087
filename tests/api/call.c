// The client's half of node.h.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/api/node.h"

static void check_is_stored(const Call *call) {
    const char *etag = call->request.reply.etag;
    if (call->node->store && *etag) {
        const FakeRecord *record = fake_store_find(call->node->store, call->request.id);
        char *dash;
        int64_t incarnation = strtoll(etag + 1, &dash, 16);
        NODE_REQUIRE(record && record->revision.incarnation == incarnation, etag);
        NODE_REQUIRE(record->revision.version >= strtoll(dash + 1, NULL, 10), etag);
    }
}

static void on_ready(Request *request) {
    Call *call = CONTAINER_OF(request, Call, request);
    NODE_REQUIRE(call->is_held, call->line);
    call->is_held = false;
    check_is_stored(call);
}

// Only a problem for which there was no memory at all may come without its body.
static void check_json(Call *call) {
    const Buffer *body = &call->received;
    if (body->length == 0) {
        bool is_starved = call->status >= 400 && call->node->memory.has_failed;
        NODE_REQUIRE(call->status == 204 || call->status == 304 || is_starved, call->line);
        return;
    }
    Document document = {.allocator = &call->allocator};
    Problem problem;
    NODE_REQUIRE(document_parse(&document, body->bytes, body->length, &problem), call_text(call));
    NODE_REQUIRE(json_is_object(document.root), call_text(call));
    NODE_REQUIRE(body->bytes[body->length - 1] == '\n', call_text(call));
    double stated = json_number_value(json_object_get(document.root, "status"));
    NODE_REQUIRE(call->status < 400 || stated == call->status, call_text(call));
    document_free(&document);
}

static bool take_header(char **rest, RequestHead *head) {
    static const char *const NAMES[] = {
        "Accept: ", "If-Match: ", "If-None-Match: ", "Last-Event-ID: "};
    const char **values[] = {&head->accept, &head->if_match, &head->if_none_match,
                             &head->last_event_id};
    for (size_t i = 0; *rest && i < COUNT_OF(NAMES); i++) {
        if (strncmp(*rest, NAMES[i], strlen(NAMES[i])) == 0) {
            *values[i] = strsep(rest, "\t") + strlen(NAMES[i]);
            return true;
        }
    }
    return false;
}

static void upload(Call *call, const char *bytes, size_t length) {
    if (length > 0) {
        call->is_held = true;
        if (request_receive(&call->request, bytes, length)) {
            call->is_held = false;
        }
        while (call->is_held) {
            NODE_REQUIRE(node_run_job(call->node), call->line);
        }
    }
}

static void dispatch(Call *call) {
    call->is_held = true;
    request_dispatch(&call->request);
}

Call *call_send_bytes(Node *node, const char *line, size_t length) {
    Call *call = malloc(sizeof *call);
    *call = (Call){.node = node, .line = calloc(length + 1, 1), .allocator = allocator_system()};
    call->received.allocator = &call->allocator;
    memset(&call->request, 0xA5, sizeof call->request); // the transport reuses it, uncleared
    char *rest = memcpy(call->line, line, length);
    RequestHead head = {.method = strsep(&rest, " ")};
    head.target = rest ? strsep(&rest, " ") : call->line + length;
    while (take_header(&rest, &head)) {
    }
    head.content_length = rest ? length - (size_t)(rest - call->line) : 0;
    request_open(&call->request, &node->service, &head, on_ready);
    request_admit(&call->request);
    if (rest) {
        size_t half = head.content_length / 2;
        upload(call, rest, half);
        upload(call, rest + half, head.content_length - half);
    }
    dispatch(call);
    call_poll(call);
    return call;
}

Call *call_send(Node *node, const char *format, ...) {
    char *line;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&line, format, arguments);
    va_end(arguments);
    Call *call = call_send_bytes(node, line, (size_t)length);
    free(line);
    return call;
}

static void take_piece(Call *call) {
    const Reply *reply = &call->request.reply;
    if (call->status == 0) {
        call->status = reply->status;
        call->is_json = strstr(reply->content_type, "json") != NULL;
        memcpy(call->etag, reply->etag, ETAG_SIZE);
    }
    if (reply->body.length > 0) {
        buffer_add_bytes(&call->received, reply->body.bytes, reply->body.length);
    }
    call->is_done = !reply->continues;
}

bool call_poll(Call *call) {
    while (!call->is_held && !call->is_done) {
        take_piece(call);
        if (!call->is_done) {
            dispatch(call);
            continue;
        }
        request_close(&call->request);
        if (call->is_json) {
            check_json(call);
        }
    }
    return call->is_done;
}

Call *call_await(Call *call) {
    while (!call_poll(call)) {
        if (!node_run_job(call->node)) {
            Request *request = &call->request;
            request_interrupt(request, request->streaming ? INTERRUPT_DRAINING : INTERRUPT_TIME_UP);
            NODE_REQUIRE(!call->is_held || !STAILQ_EMPTY(&call->node->jobs), call->line);
        }
    }
    return call;
}

const char *call_text(Call *call) {
    return buffer_string(&call->received);
}

unsigned call_end(Call *call) {
    unsigned status = call_await(call)->status;
    buffer_free(&call->received);
    free(call->line);
    free(call);
    return status;
}
