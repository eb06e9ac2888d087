// The real MANUAL model against the naive one, command by command.
#include "tests/core/pool/naive.h"
#include "tests/core/support/invariants.h"
#include "tests/core/support/random_script.h"
#include "tests/support/suite.h"

enum { SCRIPT_COUNT = 4000 };

static int64_t events_seen[EVENT_TYPE_COUNT];
static int64_t refusals_seen[REFUSAL_ALREADY_ENDING + 1];

static void compare_command(Executor *executor, NaivePool *naive, const Command *command) {
    Words actual = {0};
    Words expected = {0};
    int64_t clock = executor->pool.now;
    CommandResult applied = must_apply(executor, command);
    describe_events(&executor->history, applied.after_seq, clock, &actual);
    if (applied.outcome.refusal) {
        words_add(&actual, "false:%s", REFUSAL_NAMES[applied.outcome.refusal]);
    }
    describe_state(&executor->pool, &executor->history, &actual);
    naive_apply(naive, command, &expected);
    naive_describe_state(naive, &expected);
    REQUIRE_SAME_TEXT(actual.text, expected.text);
    refusals_seen[applied.outcome.refusal]++;
}

static void compare_script(const RandomScript *script) {
    Executor *executor = script_executor(script, 0);
    NaivePool naive = {.config = script->config};
    for (int i = 0; i < SCRIPT_LENGTH; i++) {
        compare_command(executor, &naive, &script->commands[i]);
    }
    for (int type = 0; type < EVENT_TYPE_COUNT; type++) {
        events_seen[type] += executor->pool.counters.events[type];
    }
    executor_free(executor);
}

START_TEST(the_core_matches_the_naive_model_on_scripts_that_reach_every_outcome) {
    for_random_scripts(MODEL_MANUAL, SCRIPT_PLAIN, SCRIPT_COUNT, compare_script);
    for (int type = 0; type < EVENT_TYPE_COUNT; type++) {
        ck_assert_msg(events_seen[type] > 0, "no script gave %s", EVENT_TYPE_NAMES[type]);
    }
    for (size_t i = 0; i < COUNT_OF(refusals_seen); i++) {
        ck_assert_msg(refusals_seen[i] > 0, "no script gave %s", REFUSAL_NAMES[i]);
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("naive", &tests);
    tcase_add_test(tests, the_core_matches_the_naive_model_on_scripts_that_reach_every_outcome);
    return suite;
}
