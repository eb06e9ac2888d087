#include "api/executors/pipeline/visit.h"

#include <inttypes.h>

#include "api/executors/pipeline/etag.h"

bool explain_no_executor(Request *request) {
    return problem_set(&request->problem, PROBLEM_NOT_FOUND, NULL,
                       "There is no executor \"%.100s\". GET /executors lists them.", request->id);
}

bool require_executor(Request *request) {
    if (handle_is_broken(request->visit.handle)) {
        return problem_set(
            &request->problem, PROBLEM_REPLAY_MISMATCH, NULL,
            "The stored commands of \"%s\" no longer give the results that were reported, "
            "under rules version %d. Export it with GET .../commands, or delete it.",
            request->id, RULES_VERSION);
    }
    return visit_executor(request) || explain_no_executor(request);
}

static bool is_not_modified(const Request *request) {
    return visit_effect(request) == EFFECT_READ && request->head.if_none_match &&
           etag_is_listed(handle_revision(request->visit.handle), request->head.if_none_match);
}

static bool check_if_match(Request *request) {
    Revision revision = handle_revision(request->visit.handle);
    if (!request->head.if_match || etag_is_listed(revision, request->head.if_match)) {
        return true;
    }
    if (revision.incarnation == 0) {
        return visit_effect(request) != EFFECT_CREATE
                   ? explain_no_executor(request)
                   : problem_set(&request->problem, PROBLEM_VERSION_MISMATCH, NULL,
                                 "If-Match was sent, but there is no such executor yet.");
    }
    etag_format(revision, request->reply.etag);
    return problem_set(&request->problem, PROBLEM_VERSION_MISMATCH, NULL,
                       "If-Match is not the current ETag, %s: the executor is at version %" PRId64
                       ". Nothing was done.",
                       request->reply.etag, revision.version);
}

WorkQueue visit_lane(const Request *request) {
    const Endpoint *endpoint = request->route->endpoint;
    const Handle *handle = request->visit.handle;
    bool has_work = (handle->executor || endpoint->effect == EFFECT_CREATE) && endpoint->is_bulky;
    bool reads_store = handle_is_broken(handle) && endpoint->effect == EFFECT_READ;
    if (reads_store ||
        (has_work && !is_not_modified(request) && endpoint->is_bulky(request, handle->executor))) {
        return WORK_BULK;
    }
    const Store *store = request->service->store;
    bool blocks = store && endpoint->effect >= (store->begin_write ? EFFECT_DELETE : EFFECT_CHANGE);
    return blocks ? WORK_STORE : WORK_HTTP;
}

static bool run_handler(Request *request) {
    const Endpoint *endpoint = request->route->endpoint;
    if (!endpoint->serves_absent && !require_executor(request)) {
        return false;
    }
    const Executor *executor = visit_executor(request);
    if (executor && endpoint->check && !endpoint->check(request, executor)) {
        return false;
    }
    if (is_not_modified(request)) {
        request->reply.status = 304;
        return true;
    }
    return (endpoint->effect < EFFECT_CHANGE || check_if_match(request)) &&
           endpoint->serve(request);
}

void visit_serve(Request *request) {
    Visit *visit = &request->visit;
    Handle *handle = visit->handle;
    Effect effect = visit_effect(request);
    Revision before = handle_revision(handle);
    HistoryMark mark =
        handle->executor ? history_mark(&handle->executor->history) : (HistoryMark){0};
    visit->awaits = AWAIT_NOTHING;
    visit->next_cursor = visit->cursor;
    visit->changed_executor = false;
    request->memory.spending = SPEND_ON_READING;

    if (run_handler(request) && effect != EFFECT_WATCH && effect != EFFECT_DELETE) {
        etag_format(handle_revision(handle), request->reply.etag);
    }
    if (visit->awaits != AWAIT_NOTHING) {
        return;
    }
    if (request_seal(request)) {
        visit->changed_executor =
            effect > EFFECT_CHANGE || handle_revision(handle).version != before.version;
    } else if (handle->incarnation != before.incarnation) {
        handle_drop(handle);
    } else if (handle->executor) {
        executor_rewind(handle->executor, &mark);
    }
}
