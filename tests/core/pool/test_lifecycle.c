// The five run states, in every model.
#include <stdio.h>

#include "core/executor/summary.h"
#include "tests/core/support/driver.h"

// Two idle threads, which are named alike in every model.
static Executor *given_two_threads(int model, int hook_steps) {
    char settings[NAME_SIZE];
    snprintf(settings, sizeof settings, "model=%s core=2 hook=%d", MODEL_NAMES[model], hook_steps);
    return given(settings, model == MODEL_MANUAL ? "add w1; add w2" : "prestart");
}

static void expect_views(const Executor *executor, const char *state, uint32_t ctl_bits) {
    Summary summary = summary_of(&executor->pool, 0);
    ck_assert_str_eq(summary_state_name(summary.run_state), state);
    ck_assert_uint_eq((uint32_t)summary_ctl(&summary), ctl_bits);
}

START_TEST(state_and_ctl_follow_the_run_state_and_the_thread_count) {
    Executor *executor = given_two_threads(_i, 2);
    Summary summary = summary_of(&executor->pool, 0);
    ck_assert_int_eq(summary_ctl(&summary), -536870910);
    expect_views(executor, "RUNNING", 0xE0000002);
    driver_run("submit t1 3 stubborn; submit t2 3; shutdown");
    expect_views(executor, "SHUTTING_DOWN", 0x00000002);
    driver_run("shutdownNow; step");
    expect_views(executor, "SHUTTING_DOWN", 0x20000001);
    driver_run("step 2");
    expect_views(executor, "SHUTTING_DOWN", 0x40000000);
    driver_run("step 2");
    expect_views(executor, "TERMINATED", 0x60000000);
}
END_TEST

START_TEST(shutdown_runs_the_queue_and_then_passes_through_tidying) {
    given_two_threads(_i, 0);
    driver_run("submit t1 1; submit t2 2; submit t3 2; shutdown");
    EXPECT("step TERMINATED", "@1 COMPLETED:w1:t1 STARTED:w1:t3 @2 COMPLETED:w2:t2 REMOVED:w2 "
                              "@3 COMPLETED:w1:t3 REMOVED:w1 RUN_STATE:TIDYING "
                              "RUN_STATE:TERMINATED stop:TERMINATED");
}
END_TEST

START_TEST(shutdown_now_drains_oldest_first_and_interrupts_all_but_stubborn_tasks) {
    given_two_threads(_i, 0);
    driver_run("submit t1 5 stubborn; submit t2 5; submit z 1; submit y 1 stubborn");
    EXPECT("shutdownNow", "RUN_STATE:STOP DRAINED:z DRAINED:y");
    EXPECT_STATE("@0 STOP w1:RUNNING:t1:5 w2:RUNNING:t2:1");
    EXPECT("step 5", "@1 INTERRUPTED:w2:t2 REMOVED:w2 "
                     "@5 COMPLETED:w1:t1 REMOVED:w1 RUN_STATE:TIDYING RUN_STATE:TERMINATED");
}
END_TEST

START_TEST(from_stop_onward_neither_shutdown_changes_anything) {
    given_two_threads(_i, 1);
    driver_run("submit t1 5; shutdownNow");
    for (int run_state = RUN_STOP; run_state <= RUN_TERMINATED; run_state++) {
        EXPECT("shutdownNow; shutdown", "false:SHUTDOWN_STARTED");
        driver_run("step");
    }
    EXPECT_STATE("@2 TERMINATED");
}
END_TEST

START_TEST(the_hook_keeps_the_pool_tidying_for_its_steps) {
    given_two_threads(_i, 3);
    driver_run("submit t1 2; shutdown; step");
    EXPECT("step 3", "@2 COMPLETED:w1:t1 REMOVED:w1 RUN_STATE:TIDYING");
    EXPECT_STATE("@4 TIDYING");
    EXPECT("step", "@5 RUN_STATE:TERMINATED");
}
END_TEST

START_TEST(the_clock_stops_for_good_at_termination) {
    given_two_threads(_i, 0);
    driver_run("submit t1 2; shutdown; step 100");
    EXPECT("step; step 7 EVENT", "stop:TERMINATED");
    EXPECT("submit t2 1; configure keep=1", "REJECTED:t2 CONFIGURED");
    EXPECT_STATE("@2 TERMINATED");
}
END_TEST

START_TEST(idle_threads_made_on_demand_leave_at_once) {
    given_two_threads(_i, 0);
    EXPECT("shutdown",
           "RUN_STATE:SHUTDOWN REMOVED:w1 REMOVED:w2 RUN_STATE:TIDYING RUN_STATE:TERMINATED");
    given_two_threads(_i, 1);
    EXPECT("shutdownNow", "RUN_STATE:STOP REMOVED:w1 REMOVED:w2 RUN_STATE:TIDYING");
}
END_TEST

START_TEST(manual_threads_leave_only_in_a_step_even_after_shutdown_now) {
    given_two_threads(MODEL_MANUAL, 0);
    EXPECT("shutdownNow", "RUN_STATE:STOP");
    EXPECT("step", "@1 REMOVED:w1 REMOVED:w2 RUN_STATE:TIDYING RUN_STATE:TERMINATED");
}
END_TEST

START_TEST(shutdown_now_ends_a_stranded_queue_and_interrupts_a_stopping_thread) {
    given("core=1", "add a; submit t1 5; submit t2 5; remove a");
    EXPECT("shutdown; shutdownNow", "false:QUEUE_STRANDED RUN_STATE:STOP DRAINED:t2");
    EXPECT("step", "@1 INTERRUPTED:a:t1 REMOVED:a RUN_STATE:TIDYING RUN_STATE:TERMINATED");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = driver_suite("lifecycle", &tests);
    tcase_add_loop_test(tests, state_and_ctl_follow_the_run_state_and_the_thread_count,
                        MODEL_MANUAL, MODEL_TOMCAT + 1);
    tcase_add_loop_test(tests, shutdown_runs_the_queue_and_then_passes_through_tidying,
                        MODEL_MANUAL, MODEL_TOMCAT + 1);
    tcase_add_loop_test(tests,
                        shutdown_now_drains_oldest_first_and_interrupts_all_but_stubborn_tasks,
                        MODEL_MANUAL, MODEL_TOMCAT + 1);
    tcase_add_loop_test(tests, from_stop_onward_neither_shutdown_changes_anything, MODEL_MANUAL,
                        MODEL_TOMCAT + 1);
    tcase_add_loop_test(tests, the_hook_keeps_the_pool_tidying_for_its_steps, MODEL_MANUAL,
                        MODEL_TOMCAT + 1);
    tcase_add_loop_test(tests, the_clock_stops_for_good_at_termination, MODEL_MANUAL,
                        MODEL_TOMCAT + 1);
    tcase_add_loop_test(tests, idle_threads_made_on_demand_leave_at_once, MODEL_JDK,
                        MODEL_TOMCAT + 1);
    tcase_add_test(tests, manual_threads_leave_only_in_a_step_even_after_shutdown_now);
    tcase_add_test(tests, shutdown_now_ends_a_stranded_queue_and_interrupts_a_stopping_thread);
    return suite;
}
