// Tests told as a story: one executor, commands in the notation of notation.h, and what they give.
// The invariants are checked after each command.
#ifndef STEPPOOL_TESTS_CORE_STORY_H
#define STEPPOOL_TESTS_CORE_STORY_H

#include "tests/core/invariants.h"
#include "tests/core/notation.h"
#include "tests/support/suite.h"

// As suite_with_case, and frees each test's executor.
Suite *story_suite(const char *name, TCase **tests);

// Replaces the executor with a new one, and runs the commands on it.
Executor *given(const char *settings, const char *commands);

// Runs commands, separated by semicolons. Returns their events, with false:REASON for a refusal,
// fault:KIND for a fault and stop:REASON after an `until`. The text lasts until the next call.
const char *story_run(const char *commands);
const char *story_state(void);

#define EXPECT(commands, events) ck_assert_str_eq(story_run(commands), events)
#define EXPECT_STATE(state) ck_assert_str_eq(story_state(), state)

#endif
