// Listing and deleting executors by prefix. Neither goes through the pipeline, so a busy executor
// delays neither. With a store the store is asked; without one, the registry is walked.
#include <stdio.h>

#include "api/base/json_writer.h"
#include "api/executors/pipeline/cache.h"
#include "api/executors/pipeline/handle.h"
#include "api/executors/render/render.h"
#include "api/routes/handlers/handlers.h"
#include "api/routes/service.h"

enum { DEFAULT_LIMIT = 100, MAX_LIMIT = 1000, DELETION_REPLY_BYTES = 64 };

enum { PREFIX, AFTER, LIMIT, TOTAL };
static const Field LIST_QUERY[] = {
    [PREFIX] = {"prefix", .type = FIELD_NAME},
    [AFTER] = {"after", .type = FIELD_NAME},
    [LIMIT] = {"limit", FIELD_INTEGER, .min = 1, .max = MAX_LIMIT},
    [TOTAL] = {"total", .type = FIELD_BOOLEAN},
};

typedef struct {
    StoreVisitor visitor;
    Buffer *out;
    int64_t room;
    char last_id[NAME_SIZE];
    bool has_more;
} Page;

static bool take_place(Page *page, const char *id) {
    page->has_more = page->room == 0;
    if (!page->has_more) {
        page->room--;
        snprintf(page->last_id, sizeof page->last_id, "%s", id);
    }
    return !page->has_more;
}

static void add_stored(StoreVisitor *visitor, const char *id, const char *summary) {
    Page *page = CONTAINER_OF(visitor, Page, visitor);
    if (take_place(page, id)) {
        json_write_raw(page->out, NULL, summary);
    }
}

static bool add_live(Handle *handle, void *context) {
    Page *page = context;
    Summary summary;
    bool exists = handle_peek(handle, &summary);
    if (exists && take_place(page, handle->id)) {
        render_summary(page->out, handle->id, &summary);
    }
    return exists;
}

static const char *name_or_empty(Value value) {
    return value.given ? value.text : "";
}

typedef struct {
    StoreVisitor visitor;
    int64_t count;
} Counter;

static void count_one(StoreVisitor *visitor, const char *id, const char *summary) {
    (void)id;
    (void)summary;
    CONTAINER_OF(visitor, Counter, visitor)->count++;
}

static bool count_live(Handle *handle, void *context) {
    Counter *counter = context;
    Summary summary;
    bool exists = handle_peek(handle, &summary);
    counter->count += exists;
    return exists;
}

static bool write_total(Request *request, const char *prefix) {
    Registry *registry = &request->service->registry;
    Store *store = request->service->store;
    Counter counter = {.visitor = {count_one}};
    IdRange range = {prefix, "", SIZE_MAX};
    StoreStatus status = STORE_OK;
    if (!store) {
        registry_walk(registry, range, count_live, &counter);
    } else if (*prefix) {
        status = store->list(store, range, &counter.visitor);
    } else {
        status = store->count(store, &counter.count);
    }
    json_write_int(&request->reply.body, "total", counter.count);
    return registry_check_store(registry, status, &request->problem);
}

static bool list(Request *request) {
    Service *service = request->service;
    Store *store = service->store;
    Page page = {
        .visitor = {add_stored},
        .out = &request->reply.body,
        .room = value_integer_or(request->query[LIMIT], DEFAULT_LIMIT),
    };
    IdRange range = {name_or_empty(request->query[PREFIX]), name_or_empty(request->query[AFTER]),
                     (size_t)page.room + 1}; // one more tells whether there is a next
    json_begin_object(page.out, NULL);
    json_begin_array(page.out, "executors");
    if (!store) {
        registry_walk(&service->registry, range, add_live, &page);
    } else if (!registry_check_store(&service->registry, store->list(store, range, &page.visitor),
                                     &request->problem)) {
        return false;
    }
    json_end_array(page.out);
    json_write_name(page.out, "next", page.has_more ? page.last_id : NULL);
    if (request->query[TOTAL].boolean && !write_total(request, range.prefix)) {
        return false;
    }
    json_end_object(page.out);
    return true;
}

const Endpoint EXECUTOR_LIST = {
    .driver = &DRIVER_WORKER,
    .query = FIELDS(LIST_QUERY),
    .serve = list,
};

static const Field DELETION_QUERY[] = {[PREFIX] = {"prefix", FIELD_NAME, .required = true}};

static bool delete_by_prefix(Request *request) {
    Service *service = request->service;
    Store *store = service->store;
    Buffer *out = &request->reply.body;
    const char *prefix = request->query[PREFIX].text;
    if (request->head.if_match) {
        return problem_invalid(&request->problem, "If-Match",
                               "can guard only one executor's deletion.");
    }
    request->memory.spending = SPEND_REGARDLESS; // once they are gone, the reply must not fail
    if (!buffer_reserve(out, DELETION_REPLY_BYTES)) {
        return problem_out_of_memory(&request->problem);
    }
    Counter stored = {.visitor = {count_one}};
    StoreStatus status = store ? store->remove_prefix(store, prefix, &stored.visitor) : STORE_OK;
    int64_t evicted = status == STORE_FAILED ? 0 : cache_evict_prefix(&service->registry, prefix);
    if (!registry_check_store(&service->registry, status, &request->problem)) {
        return false;
    }
    json_begin_object(out, NULL);
    json_write_int(out, "deleted", store ? stored.count : evicted);
    json_end_object(out);
    return true;
}

const Endpoint PREFIX_DELETION = {
    .driver = &DRIVER_WORKER,
    .query = FIELDS(DELETION_QUERY),
    .serve = delete_by_prefix,
};
