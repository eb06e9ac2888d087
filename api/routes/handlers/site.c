// The server itself: its health, what the caller may do on it, and its embedded files.
#include <limits.h>
#include <stdio.h>

#include "api/base/json_writer.h"
#include "api/routes/handlers/handlers.h"
#include "api/routes/service.h"

// While the server drains, the transport refuses this like any other new request.
static bool serve_health(Request *request) {
    Store *store = request->service->store;
    if (store && !store->is_healthy(store)) {
        return problem_set(&request->problem, PROBLEM_STORAGE_FAILED, NULL,
                           "The store is failing. The server's log has the cause.");
    }
    Buffer *out = &request->reply.body;
    json_begin_object(out, NULL);
    json_write_name(out, "status", "ok");
    json_write_name(out, "version", STEPPOOL_VERSION);
    json_end_object(out);
    return true;
}

const Endpoint HEALTH = {.driver = &DRIVER_INLINE, .serve = serve_health};

static bool serve_access(Request *request) {
    Buffer *out = &request->reply.body;
    json_begin_object(out, NULL);
    json_write_name(out, "access", request->read_only ? "READ" : "FULL");
    json_end_object(out);
    return true;
}

const Endpoint CALLER_ACCESS = {.driver = &DRIVER_INLINE, .serve = serve_access};

static bool reply_with_asset(Request *request, const char *name) {
    for (const Asset *asset = request->service->assets; asset && asset->name; asset++) {
        if (strcmp(asset->name, name) == 0) {
            request->reply.asset = asset;
            request->reply.content_type = asset->content_type;
            return true;
        }
    }
    return problem_set(&request->problem, PROBLEM_NOT_FOUND, NULL, "There is no file \"%.100s\".",
                       name);
}

static bool serve_asset(Request *request) {
    if (!request->folder) {
        return reply_with_asset(request, request->item_name);
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", request->folder, request->item_name);
    return reply_with_asset(request, path);
}

const Endpoint ASSET = {.driver = &DRIVER_INLINE, .serve = serve_asset};

static bool serve_dashboard(Request *request) {
    return reply_with_asset(request, "index.html");
}

// Links to a page pick up all sorts of query parameters, which are no reason to refuse it.
const Endpoint DASHBOARD = {
    .driver = &DRIVER_INLINE,
    .reads_own_query = true,
    .serve = serve_dashboard,
};
