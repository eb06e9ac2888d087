// Everything that has happened to one executor, packed small: its commands, events and tasks.
// Commands are numbered by version, events by seq and tasks by submission, each from 1.
// Empty when zeroed. Names that it hands out last until they are truncated away.
#ifndef STEPPOOL_CORE_EXECUTOR_HISTORY_H
#define STEPPOOL_CORE_EXECUTOR_HISTORY_H

#include "core/executor/names.h"
#include "core/pool/command.h"
#include "core/pool/event.h"

// Event and task numbers are kept in 32 bits.
#define HISTORY_MAX_EVENTS ((int64_t)UINT32_MAX)

typedef struct {
    int64_t argument; // the steps that ran, the number of a name, or the index of a patch
    uint32_t work;    // events and wake-ups
    Op op;
} StoredCommand;

typedef struct {
    uint64_t step_and_kind; // step << 8 | run state << 4 | type
    uint32_t thread;
    uint32_t task;
} StoredEvent;

// Its times, thread and status are those of its events; a seq of 0 is one yet to come.
typedef struct {
    int32_t duration_steps; // negated for a task that ignores interrupts
    uint32_t submitted_seq;
    uint32_t started_seq;
    uint32_t ended_seq;
} StoredTask;

typedef struct {
    ARRAY(StoredCommand) commands;
    ARRAY(ConfigPatch) patches;
    ARRAY(StoredEvent) events;
    ARRAY(StoredTask) tasks;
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
    EventType status; // the type of its last event
    int64_t duration_steps;
    int64_t submitted_at;
    int64_t started_at; // or NOT_YET
    int64_t ended_at;   // or NOT_YET
    ThreadId thread;
} PastTask;

void history_destroy(History *history, Allocator *allocator);

// Makes room for the command and that many events, so that the three below cannot fail.
bool history_reserve(History *history, Allocator *allocator, const Command *command,
                     int64_t events);
void history_add_task(History *history, const Command *submit);
// An EventSink's `receive`, with the history as its context.
void history_add_event(void *context, const Event *event);
// `argument` is the number of steps that ran, or the number of the command's name.
void history_add_command(History *history, const Command *command, int64_t argument, int64_t work);

HistoryMark history_mark(const History *history);
void history_truncate(History *history, Allocator *allocator, const HistoryMark *mark);

static inline int64_t history_version(const History *history) {
    return (int64_t)history->commands.count;
}

static inline int64_t history_last_seq(const History *history) {
    return (int64_t)history->events.count;
}

// The command as it ran: with its id if that was made up, and its steps in place of `until`.
Command history_command(const History *history, int64_t version);
PastEvent history_event(const History *history, int64_t seq);
PastTask history_task(const History *history, uint32_t number);

#endif
