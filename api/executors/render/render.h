// From the core's values to JSON. A put_*_members writes into an object that is open.
#ifndef STEPPOOL_API_EXECUTORS_RENDER_RENDER_H
#define STEPPOOL_API_EXECUTORS_RENDER_RENDER_H

#include "api/base/buffer.h"
#include "core/executor/executor.h"
#include "core/executor/summary.h"

// command.c
void put_config_members(Buffer *out, const Config *config);
// As an entry of a batch.
void put_command(Buffer *out, const Command *command);

// summary.c
void put_summary_members(Buffer *out, const char *id, const Summary *summary);
void put_summary(Buffer *out, const char *id, const Summary *summary);

// state.c: `result`, `threads` and `queue`.
void put_state_members(Buffer *out, const Pool *pool, const Names *task_ids, int64_t queue_limit);

// history.c
void add_thread_name(Buffer *out, ThreadId thread);
// null for "no thread".
void put_thread_name(Buffer *out, const char *key, ThreadId thread);
void put_event(Buffer *out, const History *history, int64_t seq);
// The member "events": those after `after_seq`, up to `last_seq`.
void put_events(Buffer *out, const History *history, int64_t after_seq, int64_t last_seq);
void put_task(Buffer *out, const PastTask *task);
// A task's statuses, in the order of EventType from EVENT_QUEUED on.
extern const char *const TASK_STATUS_NAMES[];

// result.c. Both are for a command that has just run.
void put_command_reply(Buffer *out, const Executor *executor, Op op, const CommandResult *applied);
void put_batch_entry(Buffer *out, const Executor *executor, Op op, const CommandResult *applied);

#endif
