// Commands, events and states as short text, so that a test reads like the rule that it checks.
//
//   settings   model=JDK core=1 max=2 keep=3 queue=4 policy=DISCARD timeout=1 hook=5
//   commands   add a | remove a | submit t1 3|open [stubborn] [after t2 t3] | complete t1 [failed]
//              | cancel t1 | step [5] [IDLE] | shutdown | shutdownNow | prestart
//              | configure SETTINGS                               (the id * is made up)
//   events     @3 COMPLETED:a:t1 STARTED:a:t2                     (@3: the clock has moved to 3)
//   state      @3 RUNNING a:RUNNING:t2:4 b:IDLE:3 QUEUED:t3       (worker-1 is written w1)
#ifndef STEPPOOL_TESTS_CORE_NOTATION_H
#define STEPPOOL_TESTS_CORE_NOTATION_H

#include "core/executor/executor.h"

enum { WORDS_SIZE = 8192 };

// Text with a space between its words. Empty when zeroed.
typedef struct {
    size_t length;
    char text[WORDS_SIZE];
} Words;

__attribute__((format(printf, 2, 3))) void words_add(Words *words, const char *format, ...);

ConfigPatch notation_patch(const char *settings);
// With defaults for the settings that are left out.
Config notation_config(const char *settings);
// Cuts up `text`, and borrows the name from it.
Command notation_command(char *text);

// The events after `after_seq`, for a reader who last saw the clock at `clock`.
void describe_events(const History *history, int64_t after_seq, int64_t clock, Words *out);
// `history` names the pool's tasks.
void describe_state(const Pool *pool, const History *history, Words *out);

// The state, and all else about a pool that a caller can see or that decides its future.
Words describe_pool(const Pool *pool, const History *history);
// That, with the version, the result hash and every task's record.
Words describe_executor(const Executor *executor);

#endif
