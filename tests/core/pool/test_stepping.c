// Jumps and `until` give what single steps give, in every model.
#include "core/executor/deadlock.h"
#include "tests/core/support/driver.h"
#include "tests/core/support/random_script.h"

enum { SCRIPT_COUNT = 300 };

static int64_t reasons_seen[STOP_DEADLOCK + 1];

// Tries it on a copy, for longer than anything in a script waits.
static bool has_no_more_events(const Executor *executor) {
    Allocator allocator = allocator_system();
    Moment now = {history_version(&executor->history), executor->pool.now};
    Pool copy;
    REQUIRE(executor_replay_to(executor, now, &allocator, NULL, &copy));
    for (int i = 0; i <= 2 * SCRIPT_LONGEST_WAIT; i++) {
        pool_step(&copy, 1, UNTIL_NONE);
    }
    bool quiet = copy.counters.event_count == executor->pool.counters.event_count;
    pool_destroy(&copy);
    return quiet;
}

static StopReason step_singly(Executor *executor, const Command *jump) {
    const Pool *pool = &executor->pool;
    int64_t events_before = pool->counters.event_count;
    for (int64_t done = 0;; done++) {
        if (jump->until == UNTIL_EVENT && pool->counters.event_count > events_before) {
            return STOP_EVENT;
        }
        if (jump->until == UNTIL_IDLE && workers_active_count(&pool->workers) == 0 &&
            pool->queue.size == 0) {
            return STOP_IDLE;
        }
        if (pool->run_state == RUN_TERMINATED) {
            return STOP_TERMINATED;
        }
        if (jump->until != UNTIL_NONE && has_no_more_events(executor)) {
            LiveDeadlock deadlock;
            deadlock_search(pool, &executor->history, &deadlock);
            return deadlock_is_real(&deadlock) ? STOP_DEADLOCK : STOP_STALLED;
        }
        if (done == jump->steps) {
            return STOP_STEPS;
        }
        must_apply(executor, &(Command){.op = OP_STEP, .steps = 1, .until = UNTIL_NONE});
    }
}

static void compare_jumps_with_single_steps(const RandomScript *script) {
    Executor *jumper = script_executor(script, 0);
    Executor *walker = script_executor(script, 0);
    for (int i = 0; i < SCRIPT_LENGTH; i++) {
        const Command *command = &script->commands[i];
        StopReason reason = must_apply(jumper, command).outcome.stop_reason;
        if (command->op != OP_STEP) {
            must_apply(walker, command);
            continue;
        }
        REQUIRE_SAME_TEXT(STOP_REASON_NAMES[reason],
                          STOP_REASON_NAMES[step_singly(walker, command)]);
        Words jumped = describe_pool(&jumper->pool, &jumper->history);
        Words walked = describe_pool(&walker->pool, &walker->history);
        REQUIRE_SAME_TEXT(jumped.text, walked.text);
        REQUIRE(jumper->history.hash == walker->history.hash);
        reasons_seen[reason]++;
    }
    executor_free(jumper);
    executor_free(walker);
}

START_TEST(a_jump_equals_its_single_steps_and_stops_for_the_same_reason) {
    for_random_scripts((Model)_i, SCRIPT_WITH_SHORTHAND, SCRIPT_COUNT,
                       compare_jumps_with_single_steps);
    for (size_t i = 0; i < COUNT_OF(reasons_seen); i++) {
        ck_assert_msg(reasons_seen[i] > 0, "no step stopped for %s", STOP_REASON_NAMES[i]);
    }
}
END_TEST

START_TEST(until_event_stops_at_the_first_step_that_has_one) {
    given("core=2", "add a; add b; submit t1 7; submit t2 9");
    EXPECT("step EVENT", "@7 COMPLETED:a:t1 stop:EVENT");
    EXPECT_STATE("@7 RUNNING a:IDLE:0 b:RUNNING:t2:2");
}
END_TEST

START_TEST(until_idle_runs_the_queue_dry_and_then_runs_no_step) {
    given("core=1", "add a; submit t1 2; submit t2 3");
    EXPECT("step IDLE", "@2 COMPLETED:a:t1 STARTED:a:t2 @5 COMPLETED:a:t2 stop:IDLE");
    EXPECT("step IDLE", "stop:IDLE");
    EXPECT_STATE("@5 RUNNING a:IDLE:0");
}
END_TEST

START_TEST(steps_cap_an_until_but_a_goal_met_at_the_cap_counts) {
    given("core=1", "add a; submit t1 5");
    EXPECT("step 3 IDLE", "stop:STEPS");
    EXPECT("step 2 IDLE", "@5 COMPLETED:a:t1 stop:IDLE");
}
END_TEST

START_TEST(an_until_that_cannot_come_stalls_at_the_last_event) {
    given("core=1 max=2 keep=4", "add a; add b");
    EXPECT("step TERMINATED", "@4 REMOVED:b stop:STALLED");
    EXPECT("remove a; submit t1 1; step IDLE", "REMOVED:a QUEUED:t1 stop:STALLED");
    EXPECT_STATE("@4 RUNNING QUEUED:t1");
}
END_TEST

START_TEST(a_deadline_that_retires_no_thread_is_no_future_event) {
    given("model=JDK core=1 max=2 keep=5", "submit t1 1; configure core=0; step");
    EXPECT("configure core=1; step EVENT", "CONFIGURED stop:STALLED");
    EXPECT_STATE("@1 RUNNING w1:IDLE:0");
}
END_TEST

START_TEST(a_trillion_steps_cost_only_their_events) {
    given("core=1", "add a; submit t1 1000000");
    EXPECT("step 1000000000000", "@1000000 COMPLETED:a:t1");
    EXPECT_STATE("@1000000000000 RUNNING a:IDLE:999999000000");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = driver_suite("stepping", &tests);
    tcase_add_loop_test(tests, a_jump_equals_its_single_steps_and_stops_for_the_same_reason,
                        MODEL_MANUAL, MODEL_TOMCAT + 1);
    tcase_add_test(tests, until_event_stops_at_the_first_step_that_has_one);
    tcase_add_test(tests, until_idle_runs_the_queue_dry_and_then_runs_no_step);
    tcase_add_test(tests, steps_cap_an_until_but_a_goal_met_at_the_cap_counts);
    tcase_add_test(tests, an_until_that_cannot_come_stalls_at_the_last_event);
    tcase_add_test(tests, a_deadline_that_retires_no_thread_is_no_future_event);
    tcase_add_test(tests, a_trillion_steps_cost_only_their_events);
    return suite;
}
