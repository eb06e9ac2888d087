// The MANUAL model's rules for each command but the step.
#include <stdio.h>

#include "tests/core/support/driver.h"

static const char *const BUSY_AND_FULL = "add a; submit t1 5; submit t2 5; submit t3 5";

START_TEST(a_new_executor_runs_with_no_threads) {
    given("core=3", "");
    EXPECT_STATE("@0 RUNNING");
}
END_TEST

START_TEST(an_added_thread_is_idle_with_idle_time_zero) {
    given("core=2", "add a; step 3");
    EXPECT("add b", "THREAD_ADDED:b");
    EXPECT_STATE("@3 RUNNING a:IDLE:3 b:IDLE:0");
}
END_TEST

START_TEST(an_added_thread_takes_no_queued_task_until_the_next_step) {
    given("core=1", "submit t1 2");
    EXPECT("add a", "THREAD_ADDED:a");
    EXPECT_STATE("@0 RUNNING a:IDLE:0 QUEUED:t1");
    EXPECT("step", "@1 STARTED:a:t1");
}
END_TEST

START_TEST(an_active_name_cannot_be_added) {
    given("core=1", "add a");
    EXPECT("add a", "false:NAME_IN_USE");
}
END_TEST

START_TEST(no_thread_is_added_beyond_the_maximum) {
    given("core=1 max=2", "add a; add b");
    EXPECT("add c", "false:POOL_FULL");
}
END_TEST

START_TEST(a_stopping_thread_is_still_active) {
    given("core=1", "add a; submit t1 2; remove a");
    EXPECT("add a; add b", "false:NAME_IN_USE false:POOL_FULL");
}
END_TEST

START_TEST(a_removed_name_may_be_used_again) {
    given("core=1", "add a; step 4; remove a");
    EXPECT("add a", "THREAD_ADDED:a");
    EXPECT_STATE("@4 RUNNING a:IDLE:0");
}
END_TEST

START_TEST(names_and_ids_are_case_sensitive) {
    given("core=2", "add a; submit t 1");
    EXPECT("add A; submit T 1", "THREAD_ADDED:A STARTED:A:T");
}
END_TEST

START_TEST(threads_are_in_the_byte_order_of_their_names) {
    given("core=7", "add w2; add a; add w10; add _; add B; add 9; add -");
    EXPECT_STATE("@0 RUNNING -:IDLE:0 9:IDLE:0 B:IDLE:0 _:IDLE:0 a:IDLE:0 w10:IDLE:0 w2:IDLE:0");
}
END_TEST

START_TEST(shutting_down_an_idle_thread_removes_it_at_once_even_below_the_core_size) {
    given("core=2", "add a; add b");
    EXPECT("remove a", "REMOVED:a");
    EXPECT_STATE("@0 RUNNING b:IDLE:0");
}
END_TEST

START_TEST(shutting_down_a_running_thread_makes_it_stopping) {
    given("core=1", "add a; submit t1 2");
    EXPECT("remove a", "STOPPING:a");
    EXPECT_STATE("@0 RUNNING a:STOPPING:t1:2");
}
END_TEST

START_TEST(a_missing_or_stopping_thread_cannot_be_shut_down) {
    given("core=2", "add a; add b; submit t1 2; remove a; remove b");
    EXPECT("remove a", "false:ALREADY_STOPPING");
    EXPECT("remove b; remove c", "false:NO_SUCH_THREAD false:NO_SUCH_THREAD");
}
END_TEST

START_TEST(a_task_starts_on_the_smallest_idle_thread) {
    given("core=3", "add c; step; add a; add b");
    EXPECT("submit t1 1; submit t2 1; submit t3 1", "STARTED:a:t1 STARTED:b:t2 STARTED:c:t3");
}
END_TEST

START_TEST(a_task_with_no_idle_thread_joins_the_end_of_the_queue) {
    given("core=1", "add a; submit t1 5");
    EXPECT("submit z 1; submit y 1", "QUEUED:z QUEUED:y");
    EXPECT_STATE("@0 RUNNING a:RUNNING:t1:5 QUEUED:z QUEUED:y");
}
END_TEST

START_TEST(a_task_never_bypasses_the_queue_for_an_idle_thread) {
    given("core=1 queue=2", "submit t1 1; add a");
    EXPECT("submit t2 1; submit t3 1", "QUEUED:t2 REJECTED:t3");
}
END_TEST

START_TEST(abort_rejects_the_task) {
    given("core=1 queue=2 policy=ABORT", BUSY_AND_FULL);
    EXPECT("submit t4 1", "REJECTED:t4");
    EXPECT_STATE("@0 RUNNING a:RUNNING:t1:5 QUEUED:t2 QUEUED:t3");
}
END_TEST

START_TEST(discard_discards_the_task) {
    given("core=1 queue=2 policy=DISCARD", BUSY_AND_FULL);
    EXPECT("submit t4 1", "DISCARDED:t4");
    EXPECT_STATE("@0 RUNNING a:RUNNING:t1:5 QUEUED:t2 QUEUED:t3");
}
END_TEST

START_TEST(caller_runs_ends_the_task_at_once_with_no_later_event) {
    given("core=1 queue=2 policy=CALLER_RUNS", BUSY_AND_FULL);
    EXPECT("submit t4 2; step 4", "CALLER_RAN:t4");
    EXPECT_STATE("@4 RUNNING a:RUNNING:t1:1 QUEUED:t2 QUEUED:t3");
}
END_TEST

START_TEST(discard_oldest_drops_the_head_of_the_queue) {
    given("core=1 queue=2 policy=DISCARD_OLDEST", BUSY_AND_FULL);
    EXPECT("submit t4 1", "DROPPED:t2 QUEUED:t4");
    EXPECT_STATE("@0 RUNNING a:RUNNING:t1:5 QUEUED:t3 QUEUED:t4");
}
END_TEST

START_TEST(after_shutdown_a_task_is_rejected_whatever_the_policy) {
    char settings[NAME_SIZE];
    snprintf(settings, sizeof settings, "core=1 queue=2 policy=%s", POLICY_NAMES[_i]);
    given(settings, BUSY_AND_FULL);
    EXPECT("shutdown; submit t4 1", "RUN_STATE:SHUTDOWN REJECTED:t4");
    EXPECT_STATE("@0 SHUTDOWN a:RUNNING:t1:5 QUEUED:t2 QUEUED:t3");
}
END_TEST

START_TEST(after_shutdown_no_thread_is_added_or_shut_down) {
    given("core=1", "add a; shutdown");
    EXPECT("add a; add b", "false:SHUTDOWN_STARTED false:SHUTDOWN_STARTED");
    EXPECT("remove a; remove b", "false:SHUTDOWN_STARTED false:SHUTDOWN_STARTED");
}
END_TEST

START_TEST(shutdown_starts_only_once) {
    given("core=1", "shutdown");
    EXPECT("shutdown", "false:SHUTDOWN_STARTED");
}
END_TEST

START_TEST(shutdown_is_refused_while_no_thread_could_run_the_queue) {
    given("core=1", "submit t1 1");
    EXPECT("shutdown", "false:QUEUE_STRANDED");
    EXPECT("add a; shutdown", "THREAD_ADDED:a RUN_STATE:SHUTDOWN");
}
END_TEST

START_TEST(a_running_thread_is_capable_of_another_task_but_a_stopping_one_is_not) {
    given("core=2", "add a; add b; submit t1 2; submit t2 2; submit t3 2; remove a");
    EXPECT("shutdown", "RUN_STATE:SHUTDOWN");
    given("core=1", "add a; submit t1 2; submit t2 2; remove a");
    EXPECT("shutdown", "false:QUEUE_STRANDED");
}
END_TEST

START_TEST(shutdown_only_changes_the_state_even_of_an_empty_executor) {
    given("core=1", "shutdown");
    EXPECT_STATE("@0 SHUTDOWN");
    given("core=1", "add a; shutdown");
    EXPECT_STATE("@0 SHUTDOWN a:IDLE:0");
}
END_TEST

START_TEST(a_task_id_is_used_once_whatever_became_of_the_task) {
    given("core=1 queue=1", "add a; submit done 1; step; submit running 9; submit gone 1;"
                            "submit rejected 1; cancel gone; submit queued 1");
    EXPECT("submit done 1", "fault:DUPLICATE_TASK_ID");
    EXPECT("submit running 1", "fault:DUPLICATE_TASK_ID");
    EXPECT("submit gone 1", "fault:DUPLICATE_TASK_ID");
    EXPECT("submit rejected 1", "fault:DUPLICATE_TASK_ID");
    EXPECT("submit queued 1", "fault:DUPLICATE_TASK_ID");
    EXPECT_STATE("@1 RUNNING a:RUNNING:running:9 QUEUED:queued");
}
END_TEST

START_TEST(only_a_queued_task_can_be_cancelled_and_its_place_is_freed) {
    given("core=1 queue=2", BUSY_AND_FULL);
    EXPECT("cancel t1; cancel unknown", "false:NOT_QUEUED false:NOT_QUEUED");
    EXPECT("cancel t3; cancel t3", "CANCELLED:t3 false:NOT_QUEUED");
    EXPECT("submit t4 1; shutdown; cancel t2", "QUEUED:t4 RUN_STATE:SHUTDOWN CANCELLED:t2");
}
END_TEST

START_TEST(a_lower_capacity_drops_nothing_and_keeps_the_queue_full) {
    given("core=1 queue=2", BUSY_AND_FULL);
    EXPECT("configure queue=1; submit t4 1", "CONFIGURED REJECTED:t4");
    EXPECT("configure policy=DISCARD_OLDEST; submit t5 1", "CONFIGURED DROPPED:t2 QUEUED:t5");
    EXPECT_STATE("@0 RUNNING a:RUNNING:t1:5 QUEUED:t3 QUEUED:t5");
}
END_TEST

START_TEST(a_maximum_below_the_thread_count_only_stops_new_threads) {
    given("core=1 max=3", "add a; add b");
    EXPECT("configure max=1; step; add c", "CONFIGURED false:POOL_FULL");
    EXPECT_STATE("@1 RUNNING a:IDLE:1 b:IDLE:1");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = driver_suite("manual commands", &tests);
    tcase_add_test(tests, a_new_executor_runs_with_no_threads);
    tcase_add_test(tests, an_added_thread_is_idle_with_idle_time_zero);
    tcase_add_test(tests, an_added_thread_takes_no_queued_task_until_the_next_step);
    tcase_add_test(tests, an_active_name_cannot_be_added);
    tcase_add_test(tests, no_thread_is_added_beyond_the_maximum);
    tcase_add_test(tests, a_stopping_thread_is_still_active);
    tcase_add_test(tests, a_removed_name_may_be_used_again);
    tcase_add_test(tests, names_and_ids_are_case_sensitive);
    tcase_add_test(tests, threads_are_in_the_byte_order_of_their_names);
    tcase_add_test(tests, shutting_down_an_idle_thread_removes_it_at_once_even_below_the_core_size);
    tcase_add_test(tests, shutting_down_a_running_thread_makes_it_stopping);
    tcase_add_test(tests, a_missing_or_stopping_thread_cannot_be_shut_down);
    tcase_add_test(tests, a_task_starts_on_the_smallest_idle_thread);
    tcase_add_test(tests, a_task_with_no_idle_thread_joins_the_end_of_the_queue);
    tcase_add_test(tests, a_task_never_bypasses_the_queue_for_an_idle_thread);
    tcase_add_test(tests, abort_rejects_the_task);
    tcase_add_test(tests, discard_discards_the_task);
    tcase_add_test(tests, caller_runs_ends_the_task_at_once_with_no_later_event);
    tcase_add_test(tests, discard_oldest_drops_the_head_of_the_queue);
    tcase_add_loop_test(tests, after_shutdown_a_task_is_rejected_whatever_the_policy, POLICY_ABORT,
                        POLICY_DISCARD_OLDEST + 1);
    tcase_add_test(tests, after_shutdown_no_thread_is_added_or_shut_down);
    tcase_add_test(tests, shutdown_starts_only_once);
    tcase_add_test(tests, shutdown_is_refused_while_no_thread_could_run_the_queue);
    tcase_add_test(tests, a_running_thread_is_capable_of_another_task_but_a_stopping_one_is_not);
    tcase_add_test(tests, shutdown_only_changes_the_state_even_of_an_empty_executor);
    tcase_add_test(tests, a_task_id_is_used_once_whatever_became_of_the_task);
    tcase_add_test(tests, only_a_queued_task_can_be_cancelled_and_its_place_is_freed);
    tcase_add_test(tests, a_lower_capacity_drops_nothing_and_keeps_the_queue_full);
    tcase_add_test(tests, a_maximum_below_the_thread_count_only_stops_new_threads);
    return suite;
}
