// A live executor: a pool with a history. It is its first config plus its commands, so going back
// in time and undoing a batch are both a replay.
//
// An executor belongs to one thread at a time. Callers read its members freely, and change them
// only through these functions.
#ifndef STEPPOOL_CORE_EXECUTOR_EXECUTOR_H
#define STEPPOOL_CORE_EXECUTOR_EXECUTOR_H

#include "core/executor/history.h"
#include "core/pool/pool.h"

// Rises whenever the same commands would give other results than before.
enum { RULES_VERSION = 1 };

// The longest task, keep-alive and terminated() hook.
enum { MAX_DURATION_STEPS = 1000000 };
#define MAX_STEPS_AT_ONCE INT64_C(1000000000000)
// The largest integer that every JSON reader keeps exact.
#define MAX_CLOCK ((INT64_C(1) << 53) - 1)

typedef struct {
    Config first_config;
    Pool pool;
    History history;
    uint32_t taken_ids; // no task-N is free from the next task's number up to this N
} Executor;

// Why a command cannot run at all. A refusal by the pool is a result, not an error.
typedef enum {
    COMMAND_OK,
    COMMAND_WRONG_MODEL,
    COMMAND_DUPLICATE_TASK_ID,
    COMMAND_ILLEGAL_CONFIG,
    COMMAND_CLOCK_OVERFLOW,
    COMMAND_NO_MEMORY,
} CommandErrorKind;

typedef struct {
    CommandErrorKind kind;
    ConfigViolation violation; // for COMMAND_ILLEGAL_CONFIG
} CommandError;

// What a command did. Its events are those after `after_seq`, up to `last_seq`.
typedef struct {
    Outcome outcome;
    int64_t after_seq;
    int64_t last_seq;
    int64_t work; // events and wake-ups, and the waits searched for a deadlock
} CommandResult;

// A point in an executor's past: after `version` commands, with the clock at `step`, which may lie
// inside the last of them.
typedef struct {
    int64_t version;
    int64_t step;
} Moment;

// `config` must have passed config_check, and `allocator` must outlive the executor.
// Returns NULL when memory runs out.
Executor *executor_new(const Config *config, Allocator *allocator);
void executor_free(Executor *executor);

// Runs a command whose fields are each within their limits. An error changes nothing.
CommandError executor_apply(Executor *executor, const Command *command, CommandResult *applied);

// Finds, without running them, the first of these commands that is sure to fail, so that most bad
// batches need no rewind. `scratch` lends memory for the check.
CommandError executor_check(const Executor *executor, const Command *commands, size_t count,
                            Allocator *scratch, size_t *error_index);

// Undoes every command since the mark. Costs a replay, and cannot fail.
void executor_rewind(Executor *executor, const HistoryMark *mark);

// How much a replay of everything has to do: commands, events, wake-ups and waits.
int64_t executor_replay_cost(const Executor *executor);

// The config once the event `seq` had happened. Valid until the executor changes.
const Config *executor_config_at(const Executor *executor, int64_t seq);

// Neither argument may lie in the future. A step means the last moment at which the clock read it.
Moment executor_moment_at_version(const Executor *executor, int64_t version);
Moment executor_moment_at_step(const Executor *executor, int64_t step);

// Asked now and then during a long replay, which ends if the answer is false.
typedef struct ReplayMonitor {
    bool (*may_go_on)(struct ReplayMonitor *self);
} ReplayMonitor;

// Initialises `past` as the pool was at that moment; it borrows the executor's names, and the
// caller destroys it. `monitor` may be NULL.
// Returns false, with nothing to destroy, when memory runs out or the monitor ends the replay.
bool executor_replay_to(const Executor *executor, Moment moment, Allocator *allocator,
                        ReplayMonitor *monitor, Pool *past);

#endif
