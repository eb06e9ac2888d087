// Renders the core's values as JSON, straight into a buffer and with no tree. Replies and stored
// rows use the same functions. A render_*_members writes into an object that is open.
#ifndef STEPPOOL_API_EXECUTORS_RENDER_RENDER_H
#define STEPPOOL_API_EXECUTORS_RENDER_RENDER_H

#include "api/base/buffer.h"
#include "core/executor/executor.h"
#include "core/executor/summary.h"

// command.c
void render_config_members(Buffer *out, const Config *config);
// As an entry of a batch.
void render_command(Buffer *out, const Command *command);

// summary.c
void render_summary_members(Buffer *out, const char *id, const Summary *summary);
void render_summary(Buffer *out, const char *id, const Summary *summary);

// The member "warnings", for a pool that has queued tasks and no thread.
void render_no_threads_warning(Buffer *out);

// state.c: `result`, `threads` and `queue`.
void render_state_members(Buffer *out, const Pool *pool, const Names *task_ids,
                          int64_t queue_limit);

// history.c
// Without quotes.
void render_bare_thread_name(Buffer *out, ThreadId thread);
// null for "no thread".
void render_thread_name(Buffer *out, const char *key, ThreadId thread);
void render_event(Buffer *out, const History *history, int64_t seq);
// The member "events": those after `after_seq`, up to `last_seq`.
void render_events(Buffer *out, const History *history, int64_t after_seq, int64_t last_seq);
void render_task(Buffer *out, const PastTask *task);
// A task's statuses, in the order of EventType from EVENT_QUEUED on.
extern const char *const TASK_STATUS_NAMES[];

// result.c. Both are for a command that has just run.
void render_command_reply(Buffer *out, const Executor *executor, Op op,
                          const CommandResult *applied);
void render_batch_entry(Buffer *out, const Executor *executor, Op op, const CommandResult *applied);

#endif
