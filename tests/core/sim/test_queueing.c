// Runs against queueing theory. Each tolerance is about four standard errors.
#include "tests/core/sim/studies.h"
#include "tests/support/suite.h"

enum { TASKS = 500000 };

static RunResult simulate(double rate, DurationKind kind, double mean_micros, int64_t threads,
                          int64_t queue_capacity) {
    Workload workload = poisson_workload(TASKS, rate, kind, mean_micros);
    return simulate_once(&workload, fixed_pool_scenario(threads, queue_capacity));
}

START_TEST(mm_4_6_loses_the_published_share) {
    RunResult result = simulate(50, DURATIONS_EXPONENTIAL, 100000, 4, 2);
    ck_assert_double_eq_tol(run_lost_fraction(&result), 0.293543, 0.005);
}

START_TEST(mm_2_5_loses_and_waits_as_published) {
    RunResult result = simulate(3, DURATIONS_EXPONENTIAL, 500000, 2, 3);
    ck_assert_double_eq_tol(run_lost_fraction(&result), 0.085113, 0.003);
    ck_assert_double_eq_tol(result.wait.mean_millis, 230.857, 5);
}

// Erlang B holds whatever the durations' distribution.
START_TEST(ten_threads_without_a_queue_follow_erlang_b) {
    RunResult result = simulate(20, _i ? DURATIONS_CONSTANT : DURATIONS_EXPONENTIAL, 250000, 10, 0);
    ck_assert_double_eq_tol(run_lost_fraction(&result), 0.018385, 0.0015);
    ck_assert_double_eq_tol(result.utilization, 0.5 * (1 - 0.018385), 0.004);
    ck_assert_int_eq(result.wait.max_micros, 0);
}

// The response time of M/M/1 is exponential, with a mean of 1 / (mu - lambda): here 20 ms.
START_TEST(mm_1_has_exponential_responses) {
    RunResult result = simulate(50, DURATIONS_EXPONENTIAL, 10000, 1, QUEUE_UNBOUNDED);
    ck_assert_double_eq_tol((double)result.response.p50_micros, 20000 * log(2), 300);
    ck_assert_double_eq_tol((double)result.response.p99_micros, 20000 * log(100), 3500);
    ck_assert_double_eq_tol(result.mean_queue_size, 0.5, 0.02);
}

START_TEST(md_1_waits_as_pollaczek_and_khinchine_say) {
    RunResult result = simulate(50, DURATIONS_CONSTANT, 10000, 1, QUEUE_UNBOUNDED);
    ck_assert_double_eq_tol(result.wait.mean_millis, 5, 0.12);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("sim/queueing", &tests);
    tcase_add_test(tests, mm_4_6_loses_the_published_share);
    tcase_add_test(tests, mm_2_5_loses_and_waits_as_published);
    tcase_add_loop_test(tests, ten_threads_without_a_queue_follow_erlang_b, 0, 2);
    tcase_add_test(tests, mm_1_has_exponential_responses);
    tcase_add_test(tests, md_1_waits_as_pollaczek_and_khinchine_say);
    return suite;
}
