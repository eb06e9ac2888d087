// Runs a command on a pool, with the help of the history for what a pool does not know: which
// thread has a task, and what a task waits for. To the pool, a task with waits is an open one,
// which gets its end when the waits are over.
//
// The history may be that of a live executor, which the pool's events go into, or a longer one that
// the pool is replaying.
#ifndef STEPPOOL_CORE_EXECUTOR_DISPATCH_H
#define STEPPOOL_CORE_EXECUTOR_DISPATCH_H

#include "core/executor/history.h"
#include "core/pool/pool.h"

// For dispatch_command.
Outcome dispatch_with_history(Pool *pool, const History *history, const Command *command,
                              uint32_t number);

// As pool_apply, for every command. Needs no memory beyond what pool_reserve took.
static inline Outcome dispatch_command(Pool *pool, const History *history, const Command *command,
                                       uint32_t number) {
    if (history->waits || command->op == OP_COMPLETE_TASK) {
        return dispatch_with_history(pool, history, command, number);
    }
    return pool_apply(pool, command, number);
}

#endif
