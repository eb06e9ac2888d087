#include "api/executors/decode.h"
#include "api/executors/pipeline/journal.h"

typedef enum { REPLAY_OK, REPLAY_DIFFERS, REPLAY_NO_MEMORY } Verdict;

typedef struct {
    StoreReader reader;
    Handle *handle;
    Account memory;
    Document document;
    int64_t incarnation;
    int64_t version;
    Verdict verdict;
    bool wants_head_only;
    bool starts_over;
} Replay;

static json_t *parse(Replay *replay, const char *text) {
    Problem problem;
    document_free(&replay->document);
    if (!document_parse(&replay->document, text, strlen(text), &problem)) {
        bool is_damaged = problem.code != PROBLEM_OUT_OF_CAPACITY;
        replay->verdict = is_damaged ? REPLAY_DIFFERS : REPLAY_NO_MEMORY;
    }
    return replay->document.root;
}

// An executor that was acknowledged must load even if it outgrows today's limits. Only when others
// are what fills the budget does it have to wait.
static bool lift_limits(const Replay *replay) {
    Handle *handle = replay->handle;
    const Budget *budget = &handle->service->budget;
    size_t others = budget->used - handle->memory.used - replay->memory.used;
    bool lifts = handle->memory.spending != SPEND_REGARDLESS && others <= budget->limit / 8 * 5;
    if (lifts) {
        handle->memory.spending = SPEND_REGARDLESS;
    }
    return lifts;
}

static Verdict adopt(const Replay *replay, json_t *stored_config) {
    Handle *handle = replay->handle;
    Config config;
    Problem problem;
    if (!decode_config(stored_config, &config, &problem)) {
        return REPLAY_DIFFERS;
    }
    bool adopted = handle_adopt(handle, &config, replay->incarnation) ||
                   (lift_limits(replay) && handle_adopt(handle, &config, replay->incarnation));
    return adopted ? REPLAY_OK : REPLAY_NO_MEMORY;
}

// The rules version is not compared: the hash decides whether other rules made a difference.
static bool take_head(StoreReader *reader, const StoredHead *head) {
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
        replay->verdict = config ? adopt(replay, config) : replay->verdict;
    } else if (!handle->executor) {
        replay->verdict = REPLAY_DIFFERS;
    }
    return replay->verdict == REPLAY_OK;
}

static Verdict replay_row(const Replay *replay, json_t *commands, const StoredRow *row) {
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

static bool take_row(StoreReader *reader, const StoredRow *row) {
    Replay *replay = CONTAINER_OF(reader, Replay, reader);
    json_t *commands = parse(replay, row->commands);
    if (commands) {
        replay->verdict = replay_row(replay, commands, row);
    }
    if (replay->version - row->version > BULKY_ITEMS) {
        scheduler_yield();
    }
    return replay->verdict == REPLAY_OK;
}

static StoreStatus read_from_store(Replay *replay) {
    Handle *handle = replay->handle;
    Store *store = handle->service->store;
    replay->reader = (StoreReader){take_head, take_row};
    replay->memory = account_open(&handle->service->budget, SPEND_REGARDLESS, SIZE_MAX);
    replay->document.allocator = &replay->memory.allocator;
    StoreStatus status = store->read(store, handle_revision(handle), &replay->reader);
    handle->memory.spending = SPEND_ON_EXECUTORS;
    document_free(&replay->document);
    return status;
}

static bool conclude(const Replay *replay, StoreStatus status, Problem *problem) {
    Handle *handle = replay->handle;
    bool is_whole = handle->executor && replay->verdict == REPLAY_OK &&
                    handle_revision(handle).version == replay->version;
    bool was_untouched = status == STORE_FAILED && replay->incarnation == 0;
    if (!was_untouched && (status != STORE_OK || !is_whole)) {
        handle_drop(handle);
    }
    if (replay->verdict == REPLAY_NO_MEMORY) {
        return problem_out_of_memory(problem);
    }
    if (status == STORE_OK && !is_whole) {
        handle->incarnation = replay->incarnation;
        handle->broken_version = replay->version;
    }
    return status == STORE_ABSENT || check_store(handle->service, status, problem);
}

bool journal_catch_up(Handle *handle, Problem *problem) {
    Replay replay = {.handle = handle};
    StoreStatus status = read_from_store(&replay);
    if (replay.starts_over) {
        replay = (Replay){.handle = handle};
        status = read_from_store(&replay);
    }
    return conclude(&replay, status, problem);
}

bool journal_read_head(Handle *handle, Problem *problem) {
    Replay replay = {.handle = handle, .wants_head_only = true};
    return conclude(&replay, read_from_store(&replay), problem);
}
