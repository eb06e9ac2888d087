// What must hold of every executor after every command, in every model.
#ifndef STEPPOOL_TESTS_CORE_INVARIANTS_H
#define STEPPOOL_TESTS_CORE_INVARIANTS_H

#include <check.h>

#include "core/executor/executor.h"

// Check writes to a file for each assertion that passes, which is too slow for millions of them.
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            ck_abort_msg("%s: %s is false", failure_context, #condition);                          \
        }                                                                                          \
    } while (0)

#define REQUIRE_SAME_TEXT(actual, expected) require_same_text(actual, expected, __FILE__, __LINE__)
void require_same_text(const char *actual, const char *expected, const char *file, int line);

// Says, in the failures of those two, which script or recording was running.
enum { FAILURE_CONTEXT_SIZE = 128 };
extern char failure_context[FAILURE_CONTEXT_SIZE];

// Walks the whole pool.
void check_invariants(const Executor *executor);

// executor_apply, followed by check_invariants and by checks of what one command may change.
CommandError apply_and_check(Executor *executor, const Command *command, CommandResult *applied);

// The same, for a command that must not fault.
CommandResult must_apply(Executor *executor, const Command *command);

#endif
