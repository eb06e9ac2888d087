// Listing and deleting executors by prefix. Neither waits for any executor's turn.
#include <stdio.h>

#include "api/handlers/handlers.h"
#include "api/json/writer.h"
#include "api/pipeline/cache.h"
#include "api/pipeline/handle.h"
#include "api/render/render.h"

enum { DEFAULT_LIMIT = 100, MAX_LIMIT = 1000, DELETION_REPLY_BYTES = 64 };

enum { PREFIX, AFTER, LIMIT };
static const Field LIST_QUERY[] = {
    [PREFIX] = {"prefix", .type = FIELD_NAME},
    [AFTER] = {"after", .type = FIELD_NAME},
    [LIMIT] = {"limit", FIELD_INTEGER, .min = 1, .max = MAX_LIMIT},
};

typedef struct {
    StoreVisitor visitor;
    Text *out;
    int64_t room;
    char last_id[NAME_SIZE];
    bool has_more;
} Page;

static bool admit(Page *page, const char *id) {
    page->has_more = page->room == 0;
    if (!page->has_more) {
        page->room--;
        snprintf(page->last_id, sizeof page->last_id, "%s", id);
    }
    return !page->has_more;
}

static void add_stored(StoreVisitor *visitor, const char *id, const char *summary) {
    Page *page = CONTAINER_OF(visitor, Page, visitor);
    if (admit(page, id)) {
        put_json(page->out, NULL, summary);
    }
}

static bool add_live(Handle *handle, void *context) {
    Page *page = context;
    Summary summary;
    bool exists = handle_peek(handle, &summary);
    if (exists && admit(page, handle->id)) {
        put_summary(page->out, handle->id, &summary);
    }
    return exists;
}

static const char *name_or_empty(Value value) {
    return value.given ? value.text : "";
}

static bool list(Request *request) {
    Service *service = request->service;
    Store *store = service->store;
    Page page = {
        .visitor = {add_stored},
        .out = &request->reply.body,
        .room = integer_or(request->query[LIMIT], DEFAULT_LIMIT),
    };
    IdRange range = {name_or_empty(request->query[PREFIX]), name_or_empty(request->query[AFTER]),
                     (size_t)page.room + 1}; // one more tells whether there is a next
    begin_object(page.out, NULL);
    begin_array(page.out, "executors");
    if (!store) {
        table_walk(&service->table, range, add_live, &page);
    } else if (!check_store(service, store->list(store, range, &page.visitor), &request->problem)) {
        return false;
    }
    end_array(page.out);
    put_name(page.out, "next", page.has_more ? page.last_id : NULL);
    end_object(page.out);
    return true;
}

const Endpoint EXECUTOR_LIST = {
    .driver = &IN_BACKGROUND,
    .query = FIELDS(LIST_QUERY),
    .serve = list,
};

static const Field DELETION_QUERY[] = {[PREFIX] = {"prefix", FIELD_NAME, .required = true}};

typedef struct {
    StoreVisitor visitor;
    int64_t count;
} Counter;

static void count_one(StoreVisitor *visitor, const char *id, const char *summary) {
    (void)id;
    (void)summary;
    CONTAINER_OF(visitor, Counter, visitor)->count++;
}

static bool delete_by_prefix(Request *request) {
    Service *service = request->service;
    Store *store = service->store;
    Text *out = &request->reply.body;
    const char *prefix = request->query[PREFIX].text;
    if (request->head.if_match) {
        return invalid(&request->problem, "If-Match", "can guard only one executor's deletion.");
    }
    request->memory.spending = SPEND_REGARDLESS; // once they are gone, the reply must not fail
    if (!text_reserve(out, DELETION_REPLY_BYTES)) {
        return out_of_memory(&request->problem);
    }
    Counter stored = {.visitor = {count_one}};
    StoreStatus status = store ? store->remove_prefix(store, prefix, &stored.visitor) : STORE_OK;
    int64_t evicted = status == STORE_FAILED ? 0 : cache_evict_prefix(service, prefix);
    if (!check_store(service, status, &request->problem)) {
        return false;
    }
    begin_object(out, NULL);
    put_int(out, "deleted", store ? stored.count : evicted);
    end_object(out);
    return true;
}

const Endpoint PREFIX_DELETION = {
    .driver = &IN_BACKGROUND,
    .query = FIELDS(DELETION_QUERY),
    .serve = delete_by_prefix,
};
