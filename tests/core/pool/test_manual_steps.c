// The MANUAL model's rules for a step.
#include "tests/core/support/driver.h"

START_TEST(a_step_takes_one_from_each_running_task_and_may_have_no_event) {
    given("core=2", "add a; add b; submit t1 3; submit t2 2");
    EXPECT("step", "");
    EXPECT_STATE("@1 RUNNING a:RUNNING:t1:2 b:RUNNING:t2:1");
}
END_TEST

START_TEST(a_task_completes_at_zero_and_its_thread_keeps_idle_time_zero) {
    given("core=1", "add a; step 5; submit t1 2; step");
    EXPECT("step", "@7 COMPLETED:a:t1");
    EXPECT_STATE("@7 RUNNING a:IDLE:0");
}
END_TEST

START_TEST(idle_time_rises_for_threads_that_were_idle_throughout) {
    given("core=2", "add a; add b; submit t1 2; step 3");
    EXPECT_STATE("@3 RUNNING a:IDLE:1 b:IDLE:3");
}
END_TEST

START_TEST(a_task_assigned_in_a_step_begins_in_the_next) {
    given("core=1", "add a; submit t1 1; submit t2 1");
    EXPECT("step", "@1 COMPLETED:a:t1 STARTED:a:t2");
    EXPECT_STATE("@1 RUNNING a:RUNNING:t2:1");
}
END_TEST

START_TEST(queued_tasks_go_oldest_first_to_idle_threads_in_name_order) {
    given("core=4", "add b; submit t1 1; submit z 1; submit y 1; submit x 1; add d; add c; add a");
    EXPECT("step", "@1 STARTED:a:z COMPLETED:b:t1 STARTED:b:y STARTED:c:x");
}
END_TEST

START_TEST(a_stopping_thread_leaves_after_its_task_and_takes_no_other) {
    given("core=1", "add a; submit t1 2; submit t2 1; remove a");
    EXPECT("step 3", "@2 COMPLETED:a:t1 REMOVED:a");
    EXPECT_STATE("@3 RUNNING QUEUED:t2");
}
END_TEST

START_TEST(a_thread_above_the_core_size_expires_when_its_idle_time_reaches_the_keep_alive) {
    given("core=1 max=2 keep=3", "add a; add b");
    EXPECT("step 2", "");
    EXPECT("step", "@3 REMOVED:b");
}
END_TEST

START_TEST(the_largest_names_expire_first_down_to_the_core_size) {
    given("core=2 max=4 keep=1", "add a; add b; add c; add d");
    EXPECT("step 100", "@1 REMOVED:c REMOVED:d");
}
END_TEST

START_TEST(only_an_eligible_thread_expires_though_a_larger_one_is_idle) {
    given("core=1 max=2 keep=3", "add a; step; add b");
    EXPECT("step 100", "@3 REMOVED:a");
}
END_TEST

START_TEST(a_thread_that_the_core_size_protected_expires_once_it_does_not) {
    given("core=1 max=2 keep=3", "add a; step 50; add b");
    EXPECT("step", "@51 REMOVED:a");
}
END_TEST

START_TEST(a_task_resets_the_idle_time) {
    given("core=1 max=2 keep=3", "add a; add b; submit long 99; step 2; submit t1 1");
    EXPECT("step 10", "@3 COMPLETED:b:t1 @6 REMOVED:b");
}
END_TEST

START_TEST(assignment_comes_before_expiry) {
    given("core=1 max=3 keep=0", "submit t1 5; submit t2 5; add a; add b; add c");
    EXPECT("step", "@1 STARTED:a:t1 STARTED:b:t2 REMOVED:c");
}
END_TEST

START_TEST(with_no_keep_alive_a_thread_expires_in_the_step_that_frees_it) {
    given("core=1 max=2 keep=0", "add a; add b; submit t1 1; submit t2 5");
    EXPECT("step", "@1 COMPLETED:a:t1 REMOVED:a");
}
END_TEST

START_TEST(a_stopping_thread_counts_towards_expiry_until_it_is_removed) {
    given("core=1 max=2 keep=1", "add a; add b; submit t1 2; remove a");
    EXPECT("step", "@1 REMOVED:b");
    given("core=1 max=2 keep=1", "add a; add b; submit t1 1; remove a");
    EXPECT("step", "@1 COMPLETED:a:t1 REMOVED:a");
}
END_TEST

START_TEST(events_are_in_thread_order_whichever_phase_caused_them) {
    given("core=1 max=3 keep=2", "add c; add b; submit t1 2; submit t2 2; add a; remove c");
    EXPECT("step 2", "@2 REMOVED:a COMPLETED:b:t1 COMPLETED:c:t2 REMOVED:c");
}
END_TEST

START_TEST(a_new_keep_alive_or_core_size_applies_to_the_idle_time_so_far) {
    given("core=2 max=3 keep=9", "add a; add b; add c; step 4");
    EXPECT("configure keep=2; step", "CONFIGURED @5 REMOVED:c");
    EXPECT("configure core=1 keep=8; step 9", "CONFIGURED @8 REMOVED:b");
}
END_TEST

START_TEST(queued_and_running_tasks_finish_after_shutdown) {
    given("core=1", "add a; submit t1 1; submit t2 2; shutdown");
    EXPECT("step", "@1 COMPLETED:a:t1 STARTED:a:t2");
    EXPECT("step 2", "@3 COMPLETED:a:t2 REMOVED:a RUN_STATE:TIDYING RUN_STATE:TERMINATED");
}
END_TEST

START_TEST(clean_up_removes_idle_core_threads_while_others_still_run) {
    given("core=3", "add a; add b; add c; submit t1 3; shutdown");
    EXPECT("step", "@1 REMOVED:b REMOVED:c");
    EXPECT_STATE("@1 SHUTDOWN a:RUNNING:t1:2");
}
END_TEST

START_TEST(clean_up_follows_the_assignment_of_the_last_queued_task) {
    given("core=2", "submit t1 3; add a; add b; shutdown");
    EXPECT("step", "@1 STARTED:a:t1 REMOVED:b");
}
END_TEST

START_TEST(an_empty_executor_terminates_in_the_step_after_shutdown) {
    given("core=1", "shutdown");
    EXPECT("step", "@1 RUN_STATE:TIDYING RUN_STATE:TERMINATED");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = driver_suite("manual steps", &tests);
    tcase_add_test(tests, a_step_takes_one_from_each_running_task_and_may_have_no_event);
    tcase_add_test(tests, a_task_completes_at_zero_and_its_thread_keeps_idle_time_zero);
    tcase_add_test(tests, idle_time_rises_for_threads_that_were_idle_throughout);
    tcase_add_test(tests, a_task_assigned_in_a_step_begins_in_the_next);
    tcase_add_test(tests, queued_tasks_go_oldest_first_to_idle_threads_in_name_order);
    tcase_add_test(tests, a_stopping_thread_leaves_after_its_task_and_takes_no_other);
    tcase_add_test(tests,
                   a_thread_above_the_core_size_expires_when_its_idle_time_reaches_the_keep_alive);
    tcase_add_test(tests, the_largest_names_expire_first_down_to_the_core_size);
    tcase_add_test(tests, only_an_eligible_thread_expires_though_a_larger_one_is_idle);
    tcase_add_test(tests, a_thread_that_the_core_size_protected_expires_once_it_does_not);
    tcase_add_test(tests, a_task_resets_the_idle_time);
    tcase_add_test(tests, assignment_comes_before_expiry);
    tcase_add_test(tests, with_no_keep_alive_a_thread_expires_in_the_step_that_frees_it);
    tcase_add_test(tests, a_stopping_thread_counts_towards_expiry_until_it_is_removed);
    tcase_add_test(tests, events_are_in_thread_order_whichever_phase_caused_them);
    tcase_add_test(tests, a_new_keep_alive_or_core_size_applies_to_the_idle_time_so_far);
    tcase_add_test(tests, queued_and_running_tasks_finish_after_shutdown);
    tcase_add_test(tests, clean_up_removes_idle_core_threads_while_others_still_run);
    tcase_add_test(tests, clean_up_follows_the_assignment_of_the_last_queued_task);
    tcase_add_test(tests, an_empty_executor_terminates_in_the_step_after_shutdown);
    return suite;
}
