// Everything that has happened to one executor, packed small: its commands, events and tasks.
// Commands are numbered by version, events by seq and tasks by submission, each from 1.
// Empty when zeroed. Names that it hands out last until they are truncated away.
#ifndef STEPPOOL_CORE_EXECUTOR_HISTORY_H
#define STEPPOOL_CORE_EXECUTOR_HISTORY_H

#include "core/executor/names.h"
#include "core/executor/waits.h"
#include "core/pool/command.h"
#include "core/pool/event.h"

// Event and task numbers are kept in 32 bits.
#define HISTORY_MAX_EVENTS ((int64_t)UINT32_MAX)

typedef struct {
    int64_t argument; // the steps that ran, the number of a name, or the index of a patch
    uint32_t work;    // events and wake-ups
    uint8_t op;
    bool failed;
} StoredCommand;

// A patch whose `values` are the whole config that it led to.
typedef struct {
    Config values;
    unsigned given;
    uint32_t seq; // of its event
} StoredPatch;

// How full the pool was for each task that it turned away, from the event `seq` to the next entry.
// A full pool looks the same each time, so most rejections add no entry.
typedef struct {
    uint32_t seq;
    uint32_t pool_size;
    uint32_t active_count;
    uint32_t queue_size;
} Occupancy;

typedef struct {
    uint64_t step_and_kind; // step << 8 | run state << 4 | type
    uint32_t thread;
    uint32_t task;
} StoredEvent;

// Its times, thread and status are those of its events; a seq of 0 is one yet to come.
typedef struct {
    int32_t duration_steps; // INT32_MAX if open; negated for a task that ignores interrupts
    uint32_t submitted_seq;
    uint32_t started_seq;
    uint32_t ended_seq;
} StoredTask;

typedef struct {
    ARRAY(StoredCommand) commands;
    ARRAY(StoredPatch) patches;
    ARRAY(StoredEvent) events;
    ARRAY(StoredTask) tasks;
    ARRAY(Occupancy) occupancies;
    Waits *waits; // NULL until a task has any
    Names task_ids;
    Names thread_names; // empty unless the model is MANUAL
    uint64_t hash;      // of every event so far: a replay that differs shows here
} History;

// How long a history was.
typedef struct {
    size_t commands, patches, events, tasks, thread_names;
    uint64_t hash;
} HistoryMark;

typedef struct {
    EventType type;
    RunState run_state;
    int64_t step;
    ThreadId thread;
    const char *task_id; // or NULL
} PastEvent;

enum { NOT_YET = -1 };

typedef struct {
    const char *id;
    EventType status;       // the type of its last event
    int64_t duration_steps; // or TASK_OPEN
    int64_t submitted_at;
    int64_t started_at; // or NOT_YET
    int64_t ended_at;   // or NOT_YET
    ThreadId thread;
} PastTask;

// Where a task stands, for one that waits for it.
typedef enum {
    AWAITED_UNSUBMITTED,
    AWAITED_QUEUED,
    AWAITED_RUNNING,
    AWAITED_ENDED, // in a way that its Future, or its submit, would report
    AWAITED_LOST,  // discarded, dropped or drained: its Future never completes
} AwaitedState;

void history_destroy(History *history, Allocator *allocator);

// Makes room for the command and that many events, so that the three below cannot fail.
bool history_reserve(History *history, Allocator *allocator, const Command *command,
                     int64_t events);
void history_add_task(History *history, const Command *submit);
// An EventSink's `receive`, with the history as its context.
void history_add_event(void *context, const Event *event);
// `argument` is the number of steps that ran, the number of the command's name, or the seq of a
// patch's event. `config` is the pool's after the command.
void history_add_command(History *history, const Command *command, int64_t argument, int64_t work,
                         const Config *config);

// These two come before history_add_task, and return false when memory runs out. Truncating removes
// what they added.
bool history_add_waits(History *history, Allocator *allocator, const IdList *ids);
bool history_add_occupancy(History *history, Allocator *allocator, Occupancy occupancy);

HistoryMark history_mark(const History *history);
void history_truncate(History *history, Allocator *allocator, const HistoryMark *mark);

static inline int64_t history_version(const History *history) {
    return (int64_t)history->commands.count;
}

static inline int64_t history_last_seq(const History *history) {
    return (int64_t)history->events.count;
}

static inline int64_t history_wait_count(const History *history) {
    return history->waits ? (int64_t)history->waits->list.count : 0;
}

// The command as it ran: with its id if that was made up, and its steps in place of `until`.
Command history_command(const History *history, int64_t version);
EventType history_event_type(const History *history, int64_t seq);
PastEvent history_event(const History *history, int64_t seq);
PastTask history_task(const History *history, uint32_t number);
// Valid until the history changes.
IdList history_task_waits(const History *history, uint32_t number);

// As it was once the event `seq` had happened. `number` is 0 for an id that no task has.
AwaitedState history_awaited_state(const History *history, uint32_t number, int64_t seq);

// The last one at or before the event `seq`, or NULL.
const StoredPatch *history_patch_at(const History *history, int64_t seq);
const Occupancy *history_occupancy_at(const History *history, int64_t seq);

#endif
