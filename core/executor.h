// A live executor: a pool that remembers. It is its first config plus its commands, so going back
// in time and undoing a batch are both a replay.
//
// An executor belongs to one thread at a time. Callers read its members freely, and change them
// only through these functions.
#ifndef STEPPOOL_CORE_EXECUTOR_H
#define STEPPOOL_CORE_EXECUTOR_H

#include "core/history.h"
#include "core/pool.h"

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

// Why a command cannot run at all. A pool's refusal is no fault.
typedef enum {
    FAULT_NONE,
    FAULT_WRONG_MODEL,
    FAULT_DUPLICATE_TASK_ID,
    FAULT_ILLEGAL_CONFIG,
    FAULT_CLOCK_OVERFLOW,
    FAULT_NO_MEMORY,
} FaultKind;

typedef struct {
    FaultKind kind;
    ConfigFlaw flaw; // for FAULT_ILLEGAL_CONFIG
} Fault;

// What a command did. Its events are those after `after_seq`, up to `last_seq`.
typedef struct {
    Outcome outcome;
    int64_t after_seq;
    int64_t last_seq;
    int64_t work; // events and wake-ups
} Receipt;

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

// Runs a command whose fields are each within their limits. A fault changes nothing.
Fault executor_apply(Executor *executor, const Command *command, Receipt *receipt);

// Finds, without running them, the first of these commands that is sure to fault, so that most bad
// batches need no rewind. `scratch` lends memory for the check.
Fault executor_check(const Executor *executor, const Command *commands, size_t count,
                     Allocator *scratch, size_t *faulty_index);

// Undoes every command since the mark. Costs a replay, and cannot fail.
void executor_rewind(Executor *executor, const HistoryMark *mark);

// How much a replay of everything has to do: commands, events and wake-ups.
int64_t executor_replay_cost(const Executor *executor);

// Neither argument may lie in the future. A step means the last moment at which the clock read it.
Moment executor_moment_at_version(const Executor *executor, int64_t version);
Moment executor_moment_at_step(const Executor *executor, int64_t step);

// Initialises `past` as the pool was at that moment; it borrows the executor's names, and the
// caller destroys it. `pause`, unless NULL, is called now and then during a long replay.
// Returns false, with nothing to destroy, when memory runs out.
bool executor_recall(const Executor *executor, Moment moment, Allocator *allocator,
                     void (*pause)(void), Pool *past);

#endif
