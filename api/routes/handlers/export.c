// An executor as the body that creates it again, in pages that each fit one batch.
#include <inttypes.h>

#include "api/base/json_writer.h"
#include "api/executors/render/render.h"
#include "api/routes/context.h"
#include "api/routes/handlers/as_of.h"
#include "api/routes/handlers/handlers.h"
#include "api/routes/handlers/script.h"
#include "api/routes/service.h"

enum { AFTER = AS_OF_FIELD_COUNT };
static const Field QUERY[] = {
    AS_OF_FIELDS,
    [AFTER] = {"after", FIELD_INTEGER, .max = MAX_EXACT_INTEGER},
};

static bool is_bulky(const Request *request, const Executor *executor) {
    (void)request;
    return history_version(&executor->history) + history_wait_count(&executor->history) >
           BULKY_ITEMS;
}

static bool check_after(Request *request, int64_t last_version) {
    if (request->query[AFTER].integer > last_version) {
        return problem_invalid(&request->problem, "after",
                               "lies beyond the last version, %" PRId64 ".", last_version);
    }
    return true;
}

static bool check(Request *request, const Executor *executor) {
    if (!as_of_check(request, executor)) {
        return false;
    }
    return check_after(request, history_version(&executor->history));
}

static void end_page(Buffer *out, int64_t page_end, int64_t last_version) {
    json_end_array(out);
    if (page_end < last_version) {
        json_write_int(out, "next", page_end);
    }
    json_end_object(out);
}

static int64_t wait_count_of(const History *history, const StoredCommand *command) {
    if (command->op != OP_SUBMIT_TASK) {
        return 0;
    }
    return (int64_t)history_task_waits(history, (uint32_t)command->argument).count;
}

// An item is a command or one of its waits. Each is under 300 bytes even when indented, so the
// limit on bodies never cuts a page.
static int64_t find_page_end(const History *history, int64_t after, int64_t last_version) {
    int64_t end = after;
    for (int64_t work = 0, items = 0; end < last_version; end++) {
        work += history->commands.items[end].work;
        items += 1 + wait_count_of(history, &history->commands.items[end]);
        if ((work > MAX_BATCH_WORK || items > MAX_BATCH_COMMANDS) && end > after) {
            break;
        }
    }
    return end;
}

static bool export_live(Request *request, const Executor *executor) {
    Buffer *out = &request->reply.body;
    Moment moment = as_of_resolve(request, executor);
    if (!check_after(request, moment.version)) {
        return false;
    }
    int64_t after = request->query[AFTER].integer;
    int64_t end = find_page_end(&executor->history, after, moment.version);
    int64_t steps_too_many =
        executor_moment_at_version(executor, moment.version).step - moment.step;
    json_begin_object(out, NULL);
    if (!request->query[AFTER].given) {
        render_config_members(out, &executor->first_config);
    }
    json_begin_array(out, "commands");
    for (int64_t version = after + 1; version <= end; version++) {
        Command command = history_command(&executor->history, version);
        if (version == moment.version && command.op == OP_STEP) {
            command.steps -= steps_too_many;
        }
        render_command(out, &command);
    }
    end_page(out, end, moment.version);
    return true;
}

// An executor that will not replay is exported from its stored text, whole rows at a time.
typedef struct {
    StoreReader reader;
    Request *request;
    int64_t end;
} StoredExport;

static bool on_stored_head(StoreReader *reader, const StoredHead *head) {
    Request *request = CONTAINER_OF(reader, StoredExport, reader)->request;
    Buffer *out = &request->reply.body;
    if (head->incarnation != context_handle(request)->incarnation) {
        return context_explain_no_executor(request);
    }
    json_begin_object(out, NULL);
    if (!request->query[AFTER].given && strlen(head->config) > 2) {
        buffer_add_bytes(out, head->config + 1, strlen(head->config) - 2);
    }
    json_begin_array(out, "commands");
    return true;
}

static bool on_stored_row(StoreReader *reader, const StoredRow *row) {
    StoredExport *page = CONTAINER_OF(reader, StoredExport, reader);
    Request *request = page->request;
    if (row->version - request->query[AFTER].integer > MAX_BATCH_COMMANDS) {
        return false;
    }
    size_t length = strlen(row->commands);
    bool has_rows = page->end > request->query[AFTER].integer;
    if (has_rows && request->reply.body.length + length > MAX_JSON_BYTES) {
        return false;
    }
    document_free(&request->document);
    if (!document_parse(&request->document, row->commands, length, &request->problem) ||
        json_array_size(request->document.root) == 0) {
        return registry_check_store(&request->service->registry, STORE_FAILED, &request->problem);
    }
    if ((int64_t)json_array_size(request->document.root) > row->version - page->end) {
        return problem_invalid(&request->problem, "after",
                               "must be the `next` of an earlier page here.");
    }
    json_begin_value(&request->reply.body, NULL);
    buffer_add_bytes(&request->reply.body, row->commands + 1, length - 2);
    page->end = row->version;
    return true;
}

static bool export_stored(Request *request) {
    Store *store = request->service->store;
    Revision stored = handle_revision(context_handle(request));
    StoredExport page = {{on_stored_head, on_stored_row}, request, request->query[AFTER].integer};
    if (!check_after(request, stored.version)) {
        return false;
    }
    Revision known = {stored.id, stored.incarnation, page.end};
    StoreStatus status = store->read(store, known, &page.reader);
    end_page(&request->reply.body, page.end, stored.version);
    if (!registry_check_store(&request->service->registry, status, &request->problem)) {
        return false;
    }
    return !request->problem.code;
}

static bool serve(Request *request) {
    if (handle_is_broken(context_handle(request)) && !as_of_is_given(request)) {
        return export_stored(request);
    }
    if (!context_require_executor(request)) {
        return false;
    }
    return export_live(request, context_executor(request));
}

const Endpoint EXPORT = {
    .driver = &DRIVER_EXECUTOR,
    .effect = EFFECT_READ,
    .serves_absent = true,
    .query = FIELDS(QUERY),
    .check = check,
    .is_bulky = is_bulky,
    .serve = serve,
};
