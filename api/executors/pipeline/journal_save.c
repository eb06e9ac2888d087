#include "api/base/json_writer.h"
#include "api/executors/pipeline/journal.h"
#include "api/executors/render/render.h"

// Bounds the memory that reading one row back needs.
enum { COMMANDS_PER_ROW = 1000 };

static void end_string(Buffer *text) {
    buffer_add_bytes(text, "", 1);
}

static int64_t row_end(int64_t after, int64_t version) {
    return version - after > COMMANDS_PER_ROW ? after + COMMANDS_PER_ROW : version;
}

// Writes the config (empty unless it is a creation), the summary and each row, as C strings in a
// row.
static void render_strings(const Handle *handle, Revision durable, Buffer *out) {
    const Executor *executor = handle->executor;
    int64_t version = history_version(&executor->history);
    if (durable.incarnation == 0) {
        json_begin_object(out, NULL);
        put_config_members(out, &executor->first_config);
        json_end_object(out);
    }
    end_string(out);
    Summary summary = summary_of(&executor->pool, version);
    put_summary(out, handle->id, &summary);
    end_string(out);
    for (int64_t after = durable.version; after < version; after += COMMANDS_PER_ROW) {
        json_begin_array(out, NULL);
        for (int64_t v = after + 1; v <= row_end(after, version); v++) {
            Command command = history_command(&executor->history, v);
            put_command(out, &command);
        }
        json_end_array(out);
        end_string(out);
    }
}

static const char *next_string(const char *string) {
    return string + strlen(string) + 1;
}

static void point_at_strings(JournalEntry *entry, const Handle *handle, Revision durable) {
    const History *history = &handle->executor->history;
    int64_t version = history_version(history);
    const char *config = entry->strings.bytes;
    const char *summary = next_string(config);
    const char *commands = summary;
    for (int64_t after = durable.version; after < version; after += COMMANDS_PER_ROW) {
        int64_t end = row_end(after, version);
        commands = next_string(commands);
        StoredRow row = {end, end == version ? (int64_t)history->hash : 0, commands};
        ARRAY_PUSH(entry->rows, row);
    }
    entry->pending.write = (StoreWrite){
        .expected = {handle->id, handle->incarnation, durable.version},
        .rows = entry->rows.items,
        .row_count = entry->rows.count,
        .summary = summary,
        .config = durable.incarnation == 0 ? config : NULL,
        .rules_version = RULES_VERSION,
        .max_executors = handle->service->limits.max_executors,
    };
}

bool journal_entry_init(JournalEntry *entry, const Handle *handle, Revision durable) {
    *entry = (JournalEntry){
        .memory = account_open(&handle->service->budget, SPEND_ON_READING, SIZE_MAX),
        .strings.allocator = &entry->memory.allocator,
    };
    entry->memory.free_bytes = SMALL_REQUEST_BYTES;
    render_strings(handle, durable, &entry->strings);
    size_t most_rows =
        (size_t)(handle_revision(handle).version - durable.version) / COMMANDS_PER_ROW + 1;
    if (entry->strings.failed || !ARRAY_RESERVE(&entry->memory.allocator, entry->rows, most_rows)) {
        return false;
    }
    point_at_strings(entry, handle, durable);
    return true;
}

void journal_entry_free(JournalEntry *entry) {
    ARRAY_FREE(&entry->memory.allocator, entry->rows);
    buffer_free(&entry->strings);
}
