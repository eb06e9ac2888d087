#include "core/executor/history.h"

#include <assert.h>
#include <stdlib.h>

enum { TYPE_BITS = 4, KIND_BITS = 8, NIBBLE = 0xF };

_Static_assert(EVENT_TYPE_COUNT <= 1 << TYPE_BITS, "event types must fit their bits");

void history_destroy(History *history, Allocator *allocator) {
    ARRAY_FREE(allocator, history->commands);
    ARRAY_FREE(allocator, history->patches);
    ARRAY_FREE(allocator, history->events);
    ARRAY_FREE(allocator, history->tasks);
    names_destroy(&history->task_ids, allocator);
    names_destroy(&history->thread_names, allocator);
}

bool history_reserve(History *history, Allocator *allocator, const Command *command,
                     int64_t events) {
    if (history_last_seq(history) + events > HISTORY_MAX_EVENTS) {
        return false;
    }
    if (!ARRAY_RESERVE(allocator, history->commands, 1)) {
        return false;
    }
    if (!ARRAY_RESERVE(allocator, history->events, (size_t)events)) {
        return false;
    }
    if (command->op == OP_SUBMIT_TASK) {
        return ARRAY_RESERVE(allocator, history->tasks, 1);
    }
    if (command->op == OP_CONFIGURE) {
        return ARRAY_RESERVE(allocator, history->patches, 1);
    }
    return true;
}

void history_add_task(History *history, const Command *submit) {
    int32_t duration = (int32_t)submit->duration_steps;
    StoredTask task = {.duration_steps = submit->interruptible ? duration : -duration};
    ARRAY_PUSH(history->tasks, task);
}

// Part of the storage format: stored hashes must keep matching.
static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return (hash ^ hash >> 32) + 1;
}

static void note_in_task(StoredTask *task, EventType type, uint32_t seq) {
    if (task->submitted_seq == 0) {
        task->submitted_seq = seq;
    }
    if (type == EVENT_STARTED) {
        task->started_seq = seq;
    } else if (type != EVENT_QUEUED) {
        task->ended_seq = seq;
    }
}

void history_add_event(void *context, const Event *event) {
    History *history = context;
    assert(history->events.count < history->events.capacity);
    StoredEvent stored = {
        .step_and_kind = (uint64_t)event->step << KIND_BITS |
                         (uint64_t)event->run_state << TYPE_BITS | (uint64_t)event->type,
        .thread = event->thread.number,
        .task = (uint32_t)event->task.key,
    };
    ARRAY_PUSH(history->events, stored);
    history->hash = mix(history->hash, stored.step_and_kind);
    history->hash = mix(history->hash, (uint64_t)stored.thread << 32 | stored.task);
    if (stored.task != 0) {
        uint32_t seq = (uint32_t)history->events.count;
        note_in_task(&history->tasks.items[stored.task - 1], event->type, seq);
    }
}

void history_add_command(History *history, const Command *command, int64_t argument, int64_t work) {
    if (command->op == OP_CONFIGURE) {
        argument = (int64_t)history->patches.count;
        ARRAY_PUSH(history->patches, command->patch);
    }
    StoredCommand stored = {argument, work < UINT32_MAX ? (uint32_t)work : UINT32_MAX, command->op};
    ARRAY_PUSH(history->commands, stored);
}

HistoryMark history_mark(const History *history) {
    return (HistoryMark){
        .commands = history->commands.count,
        .patches = history->patches.count,
        .events = history->events.count,
        .tasks = history->tasks.count,
        .thread_names = history->thread_names.by_number.count,
        .hash = history->hash,
    };
}

static void forget_last_event(History *history) {
    uint32_t seq = (uint32_t)history->events.count--;
    uint32_t number = history->events.items[seq - 1].task;
    if (number != 0) {
        StoredTask *task = &history->tasks.items[number - 1];
        task->started_seq = task->started_seq == seq ? 0 : task->started_seq;
        task->ended_seq = task->ended_seq == seq ? 0 : task->ended_seq;
    }
}

void history_truncate(History *history, Allocator *allocator, const HistoryMark *mark) {
    while (history->events.count > mark->events) {
        forget_last_event(history);
    }
    history->commands.count = mark->commands;
    history->patches.count = mark->patches;
    history->tasks.count = mark->tasks;
    history->hash = mark->hash;
    names_truncate(&history->task_ids, allocator, mark->tasks);
    names_truncate(&history->thread_names, allocator, mark->thread_names);
    ARRAY_TRIM(allocator, history->commands, mark->commands);
    ARRAY_TRIM(allocator, history->patches, mark->patches);
    ARRAY_TRIM(allocator, history->events, mark->events);
    ARRAY_TRIM(allocator, history->tasks, mark->tasks);
}

Command history_command(const History *history, int64_t version) {
    assert(version >= 1 && version <= history_version(history));
    const StoredCommand *stored = &history->commands.items[version - 1];
    uint32_t number = (uint32_t)stored->argument;
    Command command = {.op = stored->op};
    switch (stored->op) {
    case OP_ADD_THREAD:
    case OP_SHUTDOWN_THREAD:
        command.name = names_text(&history->thread_names, number);
        break;
    case OP_SUBMIT_TASK:
        command.duration_steps = abs(history->tasks.items[number - 1].duration_steps);
        command.interruptible = history->tasks.items[number - 1].duration_steps > 0;
        command.name = names_text(&history->task_ids, number);
        break;
    case OP_CANCEL_TASK:
        command.name = names_text(&history->task_ids, number);
        break;
    case OP_STEP:
        command.steps = stored->argument;
        command.until = UNTIL_NONE;
        break;
    case OP_CONFIGURE:
        command.patch = history->patches.items[stored->argument];
        break;
    default:
        break;
    }
    return command;
}

PastEvent history_event(const History *history, int64_t seq) {
    assert(seq >= 1 && seq <= history_last_seq(history));
    const StoredEvent *stored = &history->events.items[seq - 1];
    bool named = stored->thread != 0 && history->thread_names.by_number.count > 0;
    return (PastEvent){
        .type = (EventType)(stored->step_and_kind & NIBBLE),
        .run_state = (RunState)(stored->step_and_kind >> TYPE_BITS & NIBBLE),
        .step = (int64_t)(stored->step_and_kind >> KIND_BITS),
        .thread = {stored->thread,
                   named ? names_text(&history->thread_names, stored->thread) : NULL},
        .task_id = stored->task != 0 ? names_text(&history->task_ids, stored->task) : NULL,
    };
}

PastTask history_task(const History *history, uint32_t number) {
    const StoredTask *stored = &history->tasks.items[number - 1];
    PastEvent submitted = history_event(history, stored->submitted_seq);
    PastTask task = {
        .id = submitted.task_id,
        .status = submitted.type,
        .duration_steps = abs(stored->duration_steps),
        .submitted_at = submitted.step,
        .started_at = NOT_YET,
        .ended_at = NOT_YET,
    };
    if (stored->started_seq != 0) {
        PastEvent started = history_event(history, stored->started_seq);
        task.status = started.type;
        task.started_at = started.step;
        task.thread = started.thread;
    }
    if (stored->ended_seq != 0) {
        PastEvent ended = history_event(history, stored->ended_seq);
        task.status = ended.type;
        task.ended_at = ended.step;
    }
    return task;
}
