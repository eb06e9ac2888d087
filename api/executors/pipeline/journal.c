#include "api/executors/pipeline/journal.h"

#include <assert.h>

#include "api/base/document.h"
#include "api/base/json_writer.h"
#include "api/executors/decode.h"
#include "api/executors/pipeline/registry.h"
#include "api/executors/render/render.h"

// Writing.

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
        render_config_members(out, &executor->first_config);
        json_end_object(out);
    }
    end_string(out);
    Summary summary = summary_of(&executor->pool, version);
    render_summary(out, handle->id, &summary);
    end_string(out);
    for (int64_t after = durable.version; after < version; after += COMMANDS_PER_ROW) {
        json_begin_array(out, NULL);
        for (int64_t v = after + 1; v <= row_end(after, version); v++) {
            Command command = history_command(&executor->history, v);
            render_command(out, &command);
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
        .max_executors = handle->registry->limits.max_executors,
    };
}

bool journal_entry_init(JournalEntry *entry, const Handle *handle, Revision durable) {
    assert(handle->owned && handle->executor);
    *entry = (JournalEntry){
        .memory = account_open(handle->registry->budget, SPEND_ON_READING, SIZE_MAX),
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

// Reading.

typedef enum { REPLAY_OK, REPLAY_DIFFERS, REPLAY_NO_MEMORY, REPLAY_STOPPED } ReplayResult;

typedef struct {
    StoreReader reader;
    Handle *handle;
    Account memory;
    Document document;
    int64_t incarnation;
    int64_t version;
    ReplayResult result;
    bool wants_head_only;
    bool starts_over;
} Replay;

static json_t *parse(Replay *replay, const char *text) {
    Problem problem;
    document_free(&replay->document);
    if (!document_parse(&replay->document, text, strlen(text), &problem)) {
        bool is_damaged = problem.code != PROBLEM_OUT_OF_CAPACITY;
        replay->result = is_damaged ? REPLAY_DIFFERS : REPLAY_NO_MEMORY;
    }
    return replay->document.root;
}

// An executor that was acknowledged must load even if it outgrows today's limits. Only when others
// are what fills the budget does it have to wait.
static bool lift_limits(const Replay *replay) {
    Handle *handle = replay->handle;
    const Budget *budget = handle->registry->budget;
    size_t others = budget->used - handle->memory.used - replay->memory.used;
    bool lifts = handle->memory.spending != SPEND_REGARDLESS && others <= budget->limit / 8 * 5;
    if (lifts) {
        handle->memory.spending = SPEND_REGARDLESS;
    }
    return lifts;
}

static ReplayResult create_executor(const Replay *replay, json_t *stored_config) {
    Handle *handle = replay->handle;
    Config config;
    Problem problem;
    if (!decode_config(stored_config, &config, &problem)) {
        return REPLAY_DIFFERS;
    }
    bool created = handle_create_executor(handle, &config, replay->incarnation);
    if (!created && lift_limits(replay)) {
        created = handle_create_executor(handle, &config, replay->incarnation);
    }
    return created ? REPLAY_OK : REPLAY_NO_MEMORY;
}

// The rules version is not compared: the hash decides whether other rules made a difference.
static bool on_head(StoreReader *reader, const StoredHead *head) {
    Replay *replay = CONTAINER_OF(reader, Replay, reader);
    Handle *handle = replay->handle;
    replay->incarnation = head->incarnation;
    replay->version = head->version;
    if (replay->wants_head_only) {
        return false;
    }
    if (head->incarnation != handle->incarnation || head->epoch != handle->epoch) {
        replay->starts_over = head->incarnation == handle->incarnation;
        handle_drop(handle);
        handle->epoch = head->epoch;
        if (replay->starts_over) {
            return false; // the rows that follow are only those after the stale version
        }
        json_t *config = parse(replay, head->config);
        replay->result = config ? create_executor(replay, config) : replay->result;
    } else if (!handle->executor) {
        replay->result = REPLAY_DIFFERS;
    }
    return replay->result == REPLAY_OK;
}

static ReplayResult replay_row(const Replay *replay, json_t *commands, const StoredRow *row) {
    Executor *executor = replay->handle->executor;
    for (size_t i = 0; i < json_array_size(commands); i++) {
        Command command;
        Problem problem;
        CommandResult applied;
        if (!decode_listed_command(json_array_get(commands, i), &command, &problem)) {
            return REPLAY_DIFFERS;
        }
        CommandErrorKind error = executor_apply(executor, &command, &applied).kind;
        if (error == COMMAND_NO_MEMORY && lift_limits(replay)) {
            error = executor_apply(executor, &command, &applied).kind;
        }
        if (error) {
            return error == COMMAND_NO_MEMORY ? REPLAY_NO_MEMORY : REPLAY_DIFFERS;
        }
    }
    const History *history = &executor->history;
    bool agrees = history_version(history) == row->version &&
                  (row->hash == 0 || (uint64_t)row->hash == history->hash);
    return agrees ? REPLAY_OK : REPLAY_DIFFERS;
}

// A load goes on when its client leaves. Otherwise an executor that takes longer to load than its
// clients wait could never be used.
static bool on_row(StoreReader *reader, const StoredRow *row) {
    Replay *replay = CONTAINER_OF(reader, Replay, reader);
    if (replay->handle->registry->is_stopping) {
        replay->result = REPLAY_STOPPED;
        return false;
    }
    json_t *commands = parse(replay, row->commands);
    if (commands) {
        replay->result = replay_row(replay, commands, row);
    }
    if (replay->version - row->version > BULKY_ITEMS) {
        scheduler_yield();
    }
    return replay->result == REPLAY_OK;
}

static StoreStatus read_from_store(Replay *replay) {
    Handle *handle = replay->handle;
    Store *store = handle->registry->store;
    assert(handle->owned && store);
    replay->reader = (StoreReader){on_head, on_row};
    replay->memory = account_open(handle->registry->budget, SPEND_REGARDLESS, SIZE_MAX);
    replay->document.allocator = &replay->memory.allocator;
    StoreStatus status = store->read(store, handle_revision(handle), &replay->reader);
    handle->memory.spending = SPEND_ON_EXECUTORS;
    document_free(&replay->document);
    return status;
}

static bool finish_replay(const Replay *replay, StoreStatus status, Problem *problem) {
    Handle *handle = replay->handle;
    bool is_whole = handle->executor && replay->result == REPLAY_OK &&
                    handle_revision(handle).version == replay->version;
    bool was_untouched = status == STORE_FAILED && replay->incarnation == 0;
    if (!was_untouched && (status != STORE_OK || !is_whole)) {
        handle_drop(handle);
    }
    if (replay->result == REPLAY_NO_MEMORY) {
        return problem_out_of_memory(problem);
    }
    if (replay->result == REPLAY_STOPPED) {
        return registry_check_running(handle->registry, problem);
    }
    if (status == STORE_OK && !is_whole) {
        handle->incarnation = replay->incarnation;
        handle->broken_version = replay->version;
    }
    if (status == STORE_ABSENT) {
        return true;
    }
    return registry_check_store(handle->registry, status, problem);
}

bool journal_catch_up(Handle *handle, Problem *problem) {
    Replay replay = {.handle = handle};
    StoreStatus status = read_from_store(&replay);
    if (replay.starts_over) {
        replay = (Replay){.handle = handle};
        status = read_from_store(&replay);
    }
    return finish_replay(&replay, status, problem);
}

bool journal_read_head(Handle *handle, Problem *problem) {
    assert(handle->incarnation == 0);
    Replay replay = {.handle = handle, .wants_head_only = true};
    return finish_replay(&replay, read_from_store(&replay), problem);
}
