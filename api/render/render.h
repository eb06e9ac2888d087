// From the core's values to JSON. A put_*_members writes into an object that is open.
#ifndef STEPPOOL_API_RENDER_RENDER_H
#define STEPPOOL_API_RENDER_RENDER_H

#include "api/base/text.h"
#include "core/executor.h"
#include "core/summary.h"

// command.c
void put_config_members(Text *out, const Config *config);
// As an entry of a batch.
void put_command(Text *out, const Command *command);

// summary.c
void put_summary_members(Text *out, const char *id, const Summary *summary);
void put_summary(Text *out, const char *id, const Summary *summary);

// state.c: `result`, `threads` and `queue`.
void put_state_members(Text *out, const Pool *pool, const Names *task_ids, int64_t queue_limit);

// history.c
void add_thread_name(Text *out, ThreadId thread);
// null for "no thread".
void put_thread_name(Text *out, const char *key, ThreadId thread);
void put_event(Text *out, const History *history, int64_t seq);
// The member "events": those after `after_seq`, up to `last_seq`.
void put_events(Text *out, const History *history, int64_t after_seq, int64_t last_seq);
void put_task(Text *out, const PastTask *task);
// A task's statuses, in the order of EventType from EVENT_QUEUED on.
extern const char *const TASK_STATUS_NAMES[];

// result.c. Both are for a command that has just run.
void put_command_reply(Text *out, const Executor *executor, Op op, const Receipt *receipt);
void put_batch_entry(Text *out, const Executor *executor, Op op, const Receipt *receipt);

#endif
