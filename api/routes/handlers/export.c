// An executor as the body that creates it again, in pages that each fit one batch.
#include <inttypes.h>

#include "api/base/json_writer.h"
#include "api/executors/pipeline/visit.h"
#include "api/executors/render/render.h"
#include "api/routes/handlers/handlers.h"
#include "api/routes/handlers/moment.h"
#include "api/routes/handlers/script.h"

enum { AFTER = MOMENT_FIELD_COUNT };
static const Field QUERY[] = {
    MOMENT_FIELDS,
    [AFTER] = {"after", FIELD_INTEGER, .max = MAX_EXACT_INTEGER},
};

static bool is_bulky(const Request *request, const Executor *executor) {
    (void)request;
    return history_version(&executor->history) > BULKY_ITEMS;
}

static bool check_after(Request *request, int64_t last_version) {
    return request->query[AFTER].integer <= last_version ||
           problem_invalid(&request->problem, "after", "lies beyond the last version, %" PRId64 ".",
                           last_version);
}

static bool check(Request *request, const Executor *executor) {
    return check_moment(request, executor) &&
           check_after(request, history_version(&executor->history));
}

static void end_page(Buffer *out, int64_t page_end, int64_t last_version) {
    json_end_array(out);
    if (page_end < last_version) {
        json_write_int(out, "next", page_end);
    }
    json_end_object(out);
}

// A command is under 300 bytes even when indented, so the limit on bodies never cuts a page.
static int64_t find_page_end(const History *history, int64_t after, int64_t last_version) {
    int64_t end = after;
    for (int64_t work = 0; end < last_version && end - after < MAX_BATCH_COMMANDS; end++) {
        work += history->commands.items[end].work;
        if (work > MAX_BATCH_WORK && end > after) {
            break;
        }
    }
    return end;
}

static bool export_live(Request *request, const Executor *executor) {
    Buffer *out = &request->reply.body;
    Moment moment = chosen_moment(request, executor);
    if (!check_after(request, moment.version)) {
        return false;
    }
    int64_t after = request->query[AFTER].integer;
    int64_t end = find_page_end(&executor->history, after, moment.version);
    int64_t steps_too_many =
        executor_moment_at_version(executor, moment.version).step - moment.step;
    json_begin_object(out, NULL);
    if (!request->query[AFTER].given) {
        put_config_members(out, &executor->first_config);
    }
    json_begin_array(out, "commands");
    for (int64_t version = after + 1; version <= end; version++) {
        Command command = history_command(&executor->history, version);
        if (version == moment.version && command.op == OP_STEP) {
            command.steps -= steps_too_many;
        }
        put_command(out, &command);
    }
    end_page(out, end, moment.version);
    return true;
}

// An executor that will not replay is exported from its stored text, whole rows at a time.
typedef struct {
    StoreReader reader;
    Request *request;
    int64_t end;
} Salvage;

static bool salvage_head(StoreReader *reader, const StoredHead *head) {
    Request *request = CONTAINER_OF(reader, Salvage, reader)->request;
    Buffer *out = &request->reply.body;
    if (head->incarnation != request->visit.handle->incarnation) {
        return explain_no_executor(request);
    }
    json_begin_object(out, NULL);
    if (!request->query[AFTER].given && strlen(head->config) > 2) {
        buffer_add_bytes(out, head->config + 1, strlen(head->config) - 2);
    }
    json_begin_array(out, "commands");
    return true;
}

static bool salvage_row(StoreReader *reader, const StoredRow *row) {
    Salvage *salvage = CONTAINER_OF(reader, Salvage, reader);
    Request *request = salvage->request;
    if (row->version - request->query[AFTER].integer > MAX_BATCH_COMMANDS) {
        return false;
    }
    size_t length = strlen(row->commands);
    document_free(&request->document);
    if (!document_parse(&request->document, row->commands, length, &request->problem) ||
        json_array_size(request->document.root) == 0) {
        return check_store(request->service, STORE_FAILED, &request->problem);
    }
    if ((int64_t)json_array_size(request->document.root) > row->version - salvage->end) {
        return problem_invalid(&request->problem, "after",
                               "must be the `next` of an earlier page here.");
    }
    json_begin_value(&request->reply.body, NULL);
    buffer_add_bytes(&request->reply.body, row->commands + 1, length - 2);
    salvage->end = row->version;
    return true;
}

static bool export_stored(Request *request) {
    Store *store = request->service->store;
    Revision stored = handle_revision(request->visit.handle);
    Salvage salvage = {{salvage_head, salvage_row}, request, request->query[AFTER].integer};
    if (!check_after(request, stored.version)) {
        return false;
    }
    Revision known = {stored.id, stored.incarnation, salvage.end};
    StoreStatus status = store->read(store, known, &salvage.reader);
    end_page(&request->reply.body, salvage.end, stored.version);
    return check_store(request->service, status, &request->problem) && !request->problem.code;
}

static bool serve(Request *request) {
    if (handle_is_broken(request->visit.handle) && !asks_for_past(request)) {
        return export_stored(request);
    }
    return require_executor(request) && export_live(request, visit_executor(request));
}

const Endpoint EXPORT = {
    .driver = &IN_TURN,
    .effect = EFFECT_READ,
    .serves_absent = true,
    .query = FIELDS(QUERY),
    .check = check,
    .is_bulky = is_bulky,
    .serve = serve,
};
