#include <inttypes.h>

#include "api/json/writer.h"
#include "api/pipeline/journal.h"
#include "api/render/render.h"

// Bounds the memory that reading one row back needs.
enum { COMMANDS_PER_ROW = 1000, FREE_BYTES = 8 << 10 };

bool check_store(const Service *service, StoreStatus status, Problem *problem) {
    switch (status) {
    case STORE_OK:
        return true;
    case STORE_CONFLICT:
        return fail(problem, PROBLEM_BUSY, NULL,
                    "Other nodes keep changing this executor first. Nothing was done; retry.");
    case STORE_FULL:
        return fail(problem, PROBLEM_OUT_OF_CAPACITY, NULL,
                    "There are already %" PRId64 " executors, the limit. Delete some, or raise "
                    "--max-executors.",
                    service->limits.max_executors);
    case STORE_UNKNOWN:
        return fail(problem, PROBLEM_OUTCOME_UNKNOWN, NULL,
                    "The database went away during the commit, so the change may or may not have "
                    "been made. A retry with If-Match is safe.");
    default:
        return fail(problem, PROBLEM_STORAGE_FAILED, NULL,
                    "The store failed, and nothing was changed. The server's log has the cause.");
    }
}

static SaveResult result_of(const Service *service, StoreStatus status, Problem *problem) {
    if (check_store(service, status, problem)) {
        return SAVED;
    }
    return status == STORE_CONFLICT ? SAVE_CONFLICT : SAVE_FAILED;
}

static void end_string(Text *text) {
    text_add_bytes(text, "", 1);
}

static int64_t row_end(int64_t after, int64_t version) {
    return version - after > COMMANDS_PER_ROW ? after + COMMANDS_PER_ROW : version;
}

// Writes the config (empty unless it is a creation), the summary and each row, as C strings in a
// row.
static void render_strings(const Handle *handle, Revision durable, Text *out) {
    const Executor *executor = handle->executor;
    int64_t version = history_version(&executor->history);
    if (durable.incarnation == 0) {
        begin_object(out, NULL);
        put_config_members(out, &executor->first_config);
        end_object(out);
    }
    end_string(out);
    Summary summary = summarize(&executor->pool, version);
    put_summary(out, handle->id, &summary);
    end_string(out);
    for (int64_t after = durable.version; after < version; after += COMMANDS_PER_ROW) {
        begin_array(out, NULL);
        for (int64_t v = after + 1; v <= row_end(after, version); v++) {
            Command command = history_command(&executor->history, v);
            put_command(out, &command);
        }
        end_array(out);
        end_string(out);
    }
}

static const char *next_string(const char *string) {
    return string + strlen(string) + 1;
}

static StoreStatus write_strings(const Handle *handle, Revision durable, const char *strings,
                                 StoredRow *rows) {
    Service *service = handle->service;
    const History *history = &handle->executor->history;
    int64_t version = history_version(history);
    StoreWrite write = {
        .expected = {handle->id, handle->incarnation, durable.version},
        .rows = rows,
        .summary = next_string(strings),
        .config = durable.incarnation == 0 ? strings : NULL,
        .rules_version = RULES_VERSION,
        .max_executors = service->limits.max_executors,
    };
    const char *string = write.summary;
    for (int64_t after = durable.version; after < version; after += COMMANDS_PER_ROW) {
        int64_t end = row_end(after, version);
        string = next_string(string);
        rows[write.row_count++] =
            (StoredRow){end, end == version ? (int64_t)history->hash : 0, string};
    }
    return service->store->write(service->store, &write);
}

static SaveResult save_to_store(Handle *handle, Revision durable, Problem *problem) {
    Account memory = account_open(&handle->service->budget, SPEND_ON_READING, SIZE_MAX);
    memory.free_bytes = FREE_BYTES;
    Text strings = {.allocator = &memory.allocator};
    render_strings(handle, durable, &strings);
    size_t new_commands = (size_t)(handle_revision(handle).version - durable.version);
    size_t rows_size = (new_commands / COMMANDS_PER_ROW + 1) * sizeof(StoredRow);
    StoredRow *rows = strings.failed ? NULL : allocate(&memory.allocator, rows_size);
    SaveResult result = SAVE_FAILED;
    if (rows) {
        StoreStatus status = write_strings(handle, durable, strings.bytes, rows);
        result = result_of(handle->service, status, problem);
    } else {
        out_of_memory(problem);
    }
    deallocate(&memory.allocator, rows, rows_size);
    text_clear(&strings);
    return result;
}

SaveResult journal_save(Handle *handle, Revision durable, Problem *problem) {
    const Service *service = handle->service;
    if (service->store) {
        return save_to_store(handle, durable, problem);
    }
    // The new executor is counted already, so creations that race cannot pass the limit together.
    bool is_one_too_many =
        durable.incarnation == 0 && service->loaded_executors > service->limits.max_executors;
    return result_of(service, is_one_too_many ? STORE_FULL : STORE_OK, problem);
}

SaveResult journal_remove(Handle *handle, Problem *problem) {
    Store *store = handle->service->store;
    if (store) {
        return result_of(handle->service, store->remove(store, handle_revision(handle)), problem);
    }
    return result_of(handle->service, handle_unlist(handle) ? STORE_OK : STORE_CONFLICT, problem);
}
