// Drives one executor with commands in the notation of notation.h, and checks what they give.
// The invariants are checked after each command.
#ifndef STEPPOOL_TESTS_CORE_SUPPORT_DRIVER_H
#define STEPPOOL_TESTS_CORE_SUPPORT_DRIVER_H

#include "tests/core/support/invariants.h"
#include "tests/core/support/notation.h"
#include "tests/support/suite.h"

// As suite_with_case, and frees each test's executor.
Suite *driver_suite(const char *name, TCase **tests);

// Replaces the executor with a new one, and runs the commands on it.
Executor *given(const char *settings, const char *commands);

// Runs commands, separated by semicolons. Returns their events, with false:REASON for a refusal,
// fault:KIND for a fault and stop:REASON after an `until`. The text lasts until the next call.
const char *driver_run(const char *commands);
const char *driver_state(void);

#define EXPECT(commands, events) ck_assert_str_eq(driver_run(commands), events)
#define EXPECT_STATE(state) ck_assert_str_eq(driver_state(), state)

#endif
