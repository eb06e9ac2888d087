// The rules of the JDK and TOMCAT models, with the order of events that recordings do not show.
#include "tests/core/support/driver.h"

START_TEST(below_the_core_size_a_task_gets_a_new_thread_though_one_is_idle) {
    given("model=JDK core=2", "submit t1 1; step");
    EXPECT("submit t2 1", "THREAD_ADDED:w2 STARTED:w2:t2");
}
END_TEST

START_TEST(the_pool_grows_only_when_the_queue_is_full_and_then_applies_the_policy) {
    given("model=JDK core=0 max=2 queue=1", "");
    EXPECT("submit t1 1; submit t2 1", "THREAD_ADDED:w1 STARTED:w1:t1 QUEUED:t2");
    EXPECT("submit t3 1; submit t4 1", "THREAD_ADDED:w2 STARTED:w2:t3 REJECTED:t4");
}
END_TEST

START_TEST(a_queue_serves_the_longest_waiting_thread_and_a_hand_off_the_latest) {
    given("model=JDK core=2 queue=1", "submit t1 2; submit t2 1; step 2");
    EXPECT("submit t3 1", "STARTED:w2:t3");
    given("model=JDK core=2 queue=0", "submit t1 2; submit t2 1; step 2");
    EXPECT("submit t3 1", "STARTED:w1:t3");
}
END_TEST

START_TEST(the_longest_waiting_thread_retires_first_and_its_number_is_not_reused) {
    given("model=JDK core=1 max=2 keep=3 queue=0", "submit t1 2; submit t2 1; step 2");
    EXPECT("step 9", "@4 REMOVED:w2");
    EXPECT("submit t3 1; submit t4 1", "STARTED:w1:t3 THREAD_ADDED:w3 STARTED:w3:t4");
    given("model=JDK core=1 max=2 keep=3 queue=0", "submit t1 1; submit t2 1; step");
    EXPECT("step 9", "@4 REMOVED:w1");
}
END_TEST

START_TEST(threads_are_in_the_order_of_their_numbers) {
    given("model=TOMCAT core=10", "submit t1 9; submit t2 1; submit t3 9; submit t4 9; submit t5 9;"
                                  "submit t6 9; submit t7 9; submit t8 9; submit t9 9; submit x 1");
    EXPECT("step", "@1 COMPLETED:w2:t2 COMPLETED:w10:x");
}
END_TEST

START_TEST(core_threads_time_out_only_when_allowed_and_from_then_on) {
    given("model=JDK core=1 keep=3", "prestart; step 10");
    EXPECT("configure timeout=1; step 9", "CONFIGURED @13 REMOVED:w1");
}
END_TEST

START_TEST(prestart_fills_the_core_only_while_running) {
    given("model=JDK core=3", "submit t1 5");
    EXPECT("prestart; prestart", "THREAD_ADDED:w2 THREAD_ADDED:w3");
    EXPECT("shutdown; prestart", "RUN_STATE:SHUTDOWN REMOVED:w2 REMOVED:w3");
}
END_TEST

START_TEST(a_larger_core_starts_threads_for_queued_tasks_only) {
    given("model=JDK core=1", "submit t1 5; submit t2 5; submit t3 5");
    EXPECT("configure core=9 max=9",
           "CONFIGURED THREAD_ADDED:w2 THREAD_ADDED:w3 STARTED:w2:t2 STARTED:w3:t3");
}
END_TEST

START_TEST(a_thread_above_the_maximum_leaves_though_tasks_are_queued) {
    given("model=JDK core=2", "submit t1 1; submit t2 2; submit t3 1");
    EXPECT("configure core=1 max=1; step", "CONFIGURED @1 COMPLETED:w1:t1 REMOVED:w1");
}
END_TEST

START_TEST(a_lower_keep_alive_restarts_the_wait_and_a_higher_one_leaves_it) {
    given("model=JDK core=0 keep=5", "submit t1 1; step 4");
    EXPECT("configure keep=4; step 9", "CONFIGURED @8 REMOVED:w1");
    given("model=JDK core=0 keep=5", "submit t1 1; step 4");
    EXPECT("configure keep=50; step 9", "CONFIGURED @6 REMOVED:w1");
}
END_TEST

START_TEST(after_shutdown_only_abort_rejects_and_nothing_is_dropped) {
    given("model=JDK core=1 queue=1", "submit t1 5; submit t2 5; shutdown");
    EXPECT("submit t3 1", "REJECTED:t3");
    EXPECT("configure policy=CALLER_RUNS; submit t4 1", "CONFIGURED DISCARDED:t4");
    EXPECT("configure policy=DISCARD_OLDEST; submit t5 1", "CONFIGURED DISCARDED:t5");
    EXPECT_STATE("@0 SHUTDOWN w1:RUNNING:t1:5 QUEUED:t2");
}
END_TEST

START_TEST(tomcat_prestarts_and_grows_before_it_queues) {
    given("model=TOMCAT core=1 max=2", "");
    EXPECT_STATE("@0 RUNNING w1:IDLE:0");
    EXPECT("submit t1 1; submit t2 1; submit t3 1",
           "STARTED:w1:t1 THREAD_ADDED:w2 STARTED:w2:t2 QUEUED:t3");
}
END_TEST

START_TEST(tomcat_counts_a_cancelled_task_for_ever_and_so_grows_past_an_idle_thread) {
    given("model=TOMCAT core=1 max=1", "submit t1 1; submit t2 1; cancel t2; step");
    EXPECT("configure max=2; submit t3 1", "CONFIGURED THREAD_ADDED:w2 STARTED:w2:t3");
}
END_TEST

START_TEST(a_command_of_another_model_is_a_fault) {
    given("model=JDK core=1", "");
    EXPECT("add a; remove a", "fault:WRONG_MODEL fault:WRONG_MODEL");
    given("model=TOMCAT core=1", "");
    EXPECT("add a; remove a", "fault:WRONG_MODEL fault:WRONG_MODEL");
    given("model=MANUAL core=1", "");
    EXPECT("prestart", "fault:WRONG_MODEL");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = driver_suite("jdk", &tests);
    tcase_add_test(tests, below_the_core_size_a_task_gets_a_new_thread_though_one_is_idle);
    tcase_add_test(tests, the_pool_grows_only_when_the_queue_is_full_and_then_applies_the_policy);
    tcase_add_test(tests, a_queue_serves_the_longest_waiting_thread_and_a_hand_off_the_latest);
    tcase_add_test(tests, the_longest_waiting_thread_retires_first_and_its_number_is_not_reused);
    tcase_add_test(tests, threads_are_in_the_order_of_their_numbers);
    tcase_add_test(tests, core_threads_time_out_only_when_allowed_and_from_then_on);
    tcase_add_test(tests, prestart_fills_the_core_only_while_running);
    tcase_add_test(tests, a_larger_core_starts_threads_for_queued_tasks_only);
    tcase_add_test(tests, a_thread_above_the_maximum_leaves_though_tasks_are_queued);
    tcase_add_test(tests, a_lower_keep_alive_restarts_the_wait_and_a_higher_one_leaves_it);
    tcase_add_test(tests, after_shutdown_only_abort_rejects_and_nothing_is_dropped);
    tcase_add_test(tests, tomcat_prestarts_and_grows_before_it_queues);
    tcase_add_test(tests, tomcat_counts_a_cancelled_task_for_ever_and_so_grows_past_an_idle_thread);
    tcase_add_test(tests, a_command_of_another_model_is_a_fault);
    return suite;
}
