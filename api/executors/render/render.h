// Renders the core's values as JSON, straight into a buffer and with no tree. Replies and stored
// rows use the same functions. A render_*_members writes into an object that is open.
#ifndef STEPPOOL_API_EXECUTORS_RENDER_RENDER_H
#define STEPPOOL_API_EXECUTORS_RENDER_RENDER_H

#include "api/base/buffer.h"
#include "api/base/warnings.h"
#include "core/executor/deadlock.h"
#include "core/executor/executor.h"
#include "core/executor/summary.h"

// command.c
void render_config_members(Buffer *out, const Config *config);
// The member "changes": each setting that differs, with both its values.
void render_config_changes(Buffer *out, const Config *before, const Config *after);
// The member "waitsFor", unless the list is empty.
void render_waits_for(Buffer *out, const IdList *ids);
// As an entry of a batch.
void render_command(Buffer *out, const Command *command);

// summary.c
// All but "warnings".
void render_summary_figures(Buffer *out, const char *id, const Summary *summary);
void render_summary_members(Buffer *out, const char *id, const Summary *summary);
void render_summary(Buffer *out, const char *id, const Summary *summary);

// warnings.c. Each writes the member "warnings", and the last two "deadlock" if there is one.
void render_summary_warnings(Buffer *out, const Summary *summary);
void render_state_warnings(Buffer *out, const Pool *pool, const History *history);
// Writes nothing if all is well. Only `searches_waits` makes it cost more than constant time.
void render_command_warnings(Buffer *out, const Executor *executor, bool searches_waits);

// rejection.c: the member "rejection", if the task has one.
void render_rejection(Buffer *out, const Executor *executor, uint32_t task);

// state.c: `result`, `threads` and `queue`.
void render_state_members(Buffer *out, const Pool *pool, const History *history,
                          int64_t queue_limit);

// history.c
// Without quotes.
void render_bare_thread_name(Buffer *out, ThreadId thread);
// null for "no thread".
void render_thread_name(Buffer *out, const char *key, ThreadId thread);
void render_event(Buffer *out, const Executor *executor, int64_t seq);
// The member "events": those after `after_seq`, up to `last_seq`.
void render_events(Buffer *out, const Executor *executor, int64_t after_seq, int64_t last_seq);
// The member "waitingFor": the task's waits that were not over at the event `seq`, if any.
void render_waiting_for(Buffer *out, const History *history, uint32_t task, int64_t seq);
void render_task(Buffer *out, const Executor *executor, uint32_t number, const PastTask *task);
extern const char *const TASK_STATUS_NAMES[];
// The place of the task's status among those names.
int render_status_index(const PastTask *task);

// result.c. All are for commands that have just run.
// The members "events" and, if there are too many, "truncated".
void render_batch_events(Buffer *out, const Executor *executor, int64_t after_seq);
void render_command_reply(Buffer *out, const Executor *executor, Op op,
                          const CommandResult *applied);
void render_batch_entry(Buffer *out, const Executor *executor, Op op, const CommandResult *applied);

#endif
