#include "core/executor/history.h"

#include <assert.h>
#include <stddef.h>
#include <stdlib.h>

enum { TYPE_BITS = 4, KIND_BITS = 8, NIBBLE = 0xF, STORED_OPEN = INT32_MAX };

_Static_assert(EVENT_TYPE_COUNT <= 1 << TYPE_BITS, "event types must fit their bits");

void history_destroy(History *history, Allocator *allocator) {
    ARRAY_FREE(allocator, history->commands);
    ARRAY_FREE(allocator, history->patches);
    ARRAY_FREE(allocator, history->events);
    ARRAY_FREE(allocator, history->tasks);
    ARRAY_FREE(allocator, history->occupancies);
    waits_truncate(&history->waits, allocator, 0);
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

bool history_add_waits(History *history, Allocator *allocator, const IdList *ids) {
    Waiter *waiter = waits_add(&history->waits, allocator, (uint32_t)history->tasks.count + 1, ids);
    if (!waiter) {
        return false;
    }
    for (size_t i = 0; i < ids->count; i++) {
        uint32_t awaited = names_find(&history->task_ids, id_list_at(ids, i));
        waiter->pending +=
            history_awaited_state(history, awaited, history_last_seq(history)) != AWAITED_ENDED;
    }
    return true;
}

static bool is_same_occupancy(const Occupancy *a, const Occupancy *b) {
    return a->pool_size == b->pool_size && a->active_count == b->active_count &&
           a->queue_size == b->queue_size;
}

bool history_add_occupancy(History *history, Allocator *allocator, Occupancy occupancy) {
    size_t count = history->occupancies.count;
    if (count > 0 && is_same_occupancy(&history->occupancies.items[count - 1], &occupancy)) {
        return true;
    }
    if (!ARRAY_RESERVE(allocator, history->occupancies, 1)) {
        return false;
    }
    ARRAY_PUSH(history->occupancies, occupancy);
    return true;
}

void history_add_task(History *history, const Command *submit) {
    bool is_open = submit->duration_steps == TASK_OPEN;
    int32_t duration = is_open ? STORED_OPEN : (int32_t)submit->duration_steps;
    StoredTask task = {.duration_steps = submit->interruptible ? duration : -duration};
    ARRAY_PUSH(history->tasks, task);
}

// Part of the storage format: stored hashes must keep matching.
static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return (hash ^ hash >> 32) + 1;
}

EventType history_event_type(const History *history, int64_t seq) {
    return (EventType)(history->events.items[seq - 1].step_and_kind & NIBBLE);
}

static bool loses_task(EventType end) {
    return end == EVENT_DISCARDED || end == EVENT_DROPPED || end == EVENT_DRAINED;
}

// Notes in the task's waiters that it has ended, or with `undo` that it has not.
__attribute__((noinline)) static void note_in_waiters(History *history, uint32_t number,
                                                      bool undo) {
    uint32_t seq = history->tasks.items[number - 1].ended_seq;
    if (loses_task(history_event_type(history, seq))) {
        return;
    }
    const Waits *waits = history->waits;
    const Wait *wait = waits_first_for(waits, names_text(&history->task_ids, number));
    for (; wait; wait = waits_next(waits, wait)) {
        Waiter *waiter = waits_waiter_of(waits, wait);
        waiter->pending = undo ? waiter->pending + 1 : waiter->pending - 1;
        waiter->released_seq = seq;
    }
}

static void note_in_task(History *history, uint32_t number, EventType type) {
    StoredTask *task = &history->tasks.items[number - 1];
    uint32_t seq = (uint32_t)history->events.count;
    if (task->submitted_seq == 0) {
        task->submitted_seq = seq;
    }
    if (type == EVENT_STARTED) {
        task->started_seq = seq;
    } else if (type != EVENT_QUEUED) {
        task->ended_seq = seq;
        if (history->waits) {
            note_in_waiters(history, number, false);
        }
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
        note_in_task(history, stored.task, event->type);
    }
}

void history_add_command(History *history, const Command *command, int64_t argument, int64_t work,
                         const Config *config) {
    if (command->op == OP_CONFIGURE) {
        StoredPatch patch = {*config, command->patch.given, (uint32_t)argument};
        argument = (int64_t)history->patches.count;
        ARRAY_PUSH(history->patches, patch);
    }
    StoredCommand stored = {argument, work < UINT32_MAX ? (uint32_t)work : UINT32_MAX,
                            (uint8_t)command->op,
                            command->op == OP_COMPLETE_TASK && command->failed};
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
        if (history->waits && task->ended_seq == seq) {
            note_in_waiters(history, number, true);
        }
        task->started_seq = task->started_seq == seq ? 0 : task->started_seq;
        task->ended_seq = task->ended_seq == seq ? 0 : task->ended_seq;
    }
}

void history_truncate(History *history, Allocator *allocator, const HistoryMark *mark) {
    waits_truncate(&history->waits, allocator, mark->tasks);
    while (history->events.count > mark->events) {
        forget_last_event(history);
    }
    const Occupancy *kept = history_occupancy_at(history, history_last_seq(history));
    history->occupancies.count = kept ? (size_t)(kept - history->occupancies.items) + 1 : 0;
    ARRAY_TRIM(allocator, history->occupancies, history->occupancies.count);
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

static int64_t duration_of(const StoredTask *task) {
    return abs(task->duration_steps) == STORED_OPEN ? TASK_OPEN : abs(task->duration_steps);
}

Command history_command(const History *history, int64_t version) {
    assert(version >= 1 && version <= history_version(history));
    const StoredCommand *stored = &history->commands.items[version - 1];
    uint32_t number = (uint32_t)stored->argument;
    Command command = {.op = (Op)stored->op};
    switch (command.op) {
    case OP_ADD_THREAD:
    case OP_SHUTDOWN_THREAD:
        command.name = names_text(&history->thread_names, number);
        break;
    case OP_SUBMIT_TASK:
        command.duration_steps = duration_of(&history->tasks.items[number - 1]);
        command.waits_for = history_task_waits(history, number);
        command.interruptible = history->tasks.items[number - 1].duration_steps > 0;
        command.name = names_text(&history->task_ids, number);
        break;
    case OP_CANCEL_TASK:
    case OP_COMPLETE_TASK:
        command.failed = stored->failed;
        command.name = names_text(&history->task_ids, number);
        break;
    case OP_STEP:
        command.steps = stored->argument;
        command.until = UNTIL_NONE;
        break;
    case OP_CONFIGURE:
        command.patch.values = history->patches.items[stored->argument].values;
        command.patch.given = history->patches.items[stored->argument].given;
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
        .duration_steps = duration_of(stored),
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

IdList history_task_waits(const History *history, uint32_t number) {
    if (!history->waits) {
        return (IdList){0};
    }
    return waits_ids(history->waits, waits_find_waiter(history->waits, number));
}

AwaitedState history_awaited_state(const History *history, uint32_t number, int64_t seq) {
    if (number == 0 || number > history->tasks.count) {
        return AWAITED_UNSUBMITTED;
    }
    const StoredTask *task = &history->tasks.items[number - 1];
    if (task->ended_seq != 0 && task->ended_seq <= seq) {
        return loses_task(history_event_type(history, task->ended_seq)) ? AWAITED_LOST
                                                                        : AWAITED_ENDED;
    }
    if (task->started_seq != 0 && task->started_seq <= seq) {
        return AWAITED_RUNNING;
    }
    return task->submitted_seq <= seq ? AWAITED_QUEUED : AWAITED_UNSUBMITTED;
}

// In items that are sorted by the uint32_t at `offset`, the last whose value is at most `seq`.
static const void *last_up_to(const void *items, size_t count, size_t size, size_t offset,
                              int64_t seq) {
    const char *found = NULL;
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const char *item = (const char *)items + middle * size;
        if (*(const uint32_t *)(item + offset) <= seq) {
            found = item;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found;
}

const StoredPatch *history_patch_at(const History *history, int64_t seq) {
    return last_up_to(history->patches.items, history->patches.count, sizeof(StoredPatch),
                      offsetof(StoredPatch, seq), seq);
}

const Occupancy *history_occupancy_at(const History *history, int64_t seq) {
    return last_up_to(history->occupancies.items, history->occupancies.count, sizeof(Occupancy),
                      offsetof(Occupancy, seq), seq);
}
