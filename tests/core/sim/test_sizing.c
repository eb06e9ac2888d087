#include "tests/core/sim/studies.h"
#include "tests/support/suite.h"

enum { ROOM = 150 };

static Study sized(const Workload *workload, int64_t queue_capacity, Objective objective) {
    Allocator allocator = allocator_system();
    RunConfig run_config = fixed_pool_scenario(1, queue_capacity);
    Study study = {STUDY_SIZING, *workload, &run_config, 1, .objective = objective};
    ck_assert_int_eq(work_through(&study, &allocator), SIM_FINISHED);
    study_destroy(&study, &allocator);
    study.run_configs = NULL;
    return study;
}

static int64_t threads_for(const Workload *workload, int64_t queue_capacity, Objective objective) {
    return sized(workload, queue_capacity, objective).searches[SEARCH_AS_GIVEN].meeting_threads;
}

// Without the pool: each task in turn takes the thread that is free first.
static bool keeps_up(Recording recording, size_t threads, int64_t p99_wait_micros) {
    int64_t free_at[ROOM] = {0};
    int64_t total = 0;
    int64_t longest_wait = 0;
    size_t late = 0;
    for (const TimedTask *task = recording.tasks; task < recording.tasks + recording.count;
         task++) {
        int64_t *first = free_at;
        for (size_t i = 1; i < threads; i++) {
            first = free_at[i] < *first ? &free_at[i] : first;
        }
        int64_t wait = *first > task->at_micros ? *first - task->at_micros : 0;
        *first = task->at_micros + wait + task->duration_micros;
        late += wait > p99_wait_micros;
        longest_wait = wait > longest_wait ? wait : longest_wait;
        total += task->duration_micros;
    }
    int64_t span = recording.tasks[recording.count - 1].at_micros;
    bool overloaded = span > 0 && total > span * (int64_t)threads && longest_wait > 0;
    return late <= recording.count / 100 && !overloaded;
}

START_TEST(an_unbounded_queue_gets_the_fewest_threads) {
    uint64_t state = test_seed();
    for (int round = 0; round < 150; round++) {
        TimedTask tasks[ROOM];
        Workload workload = random_listed_workload(&state, tasks, ROOM, 1001);
        int64_t limit = random_between(&state, 0, 40) * 1001 - random_between(&state, 0, 1);
        limit = limit < 0 ? 0 : limit;
        size_t fewest = 1;
        while (!keeps_up(workload.recording, fewest, limit)) {
            fewest++;
        }
        Objective objective = NO_OBJECTIVE;
        objective.p99_wait_millis = (double)limit / 1000;
        ck_assert_int_eq(threads_for(&workload, QUEUE_UNBOUNDED, objective), (int64_t)fewest);
    }
}

START_TEST(a_bounded_queue_gets_an_edge) {
    uint64_t state = test_seed();
    for (int round = 0; round < 100; round++) {
        TimedTask tasks[ROOM];
        Workload workload = random_listed_workload(&state, tasks, ROOM, 1000);
        int64_t capacity = random_between(&state, 0, 10);
        Objective objective = {INFINITY, INFINITY, 3, 0.05};
        int64_t threads = threads_for(&workload, capacity, objective);
        for (int64_t tried = threads; tried >= threads - 1 && tried > 0; tried--) {
            RunResult result = simulate_once(&workload, fixed_pool_scenario(tried, capacity));
            bool meets = run_lost_fraction(&result) <= 0.05 && result.wait.mean_millis <= 3;
            ck_assert(meets == (tried == threads));
        }
    }
}

// On one thread the 99th wait is 100,001 microseconds, and the 100th is in the same bin.
START_TEST(a_percentile_is_judged_to_the_microsecond) {
    TimedTask tasks[100] = {{0, 100001}, {0, 100}, {0, 1}};
    for (int64_t i = 3; i < 100; i++) {
        tasks[i] = (TimedTask){i * 1000000, 1};
    }
    Workload workload = {.recording = {tasks, COUNT_OF(tasks)}};
    Objective objective = NO_OBJECTIVE;
    objective.p99_wait_millis = 100.001;
    Search search = sized(&workload, QUEUE_UNBOUNDED, objective).searches[SEARCH_AS_GIVEN];
    ck_assert_int_eq(search.meeting_threads, 1);
    ck_assert_int_eq(search.meeting.wait.p99_micros, 100001);
    objective.p99_wait_millis = 100.0009;
    ck_assert_int_eq(threads_for(&workload, QUEUE_UNBOUNDED, objective), 2);
}

START_TEST(the_longest_task_may_still_be_slowed_down) {
    Workload workload = {.recording = {(TimedTask[]){{0, MAX_TASK_MICROS}}, 1}};
    Study study = sized(&workload, QUEUE_HAND_OFF, NO_OBJECTIVE);
    ck_assert_int_eq(study.searches[SEARCH_IF_SLOWER].meeting.end_micros, MAX_TASK_MICROS / 4 * 5);
}

START_TEST(the_search_stops_at_ten_thousand_threads) {
    Workload workload = poisson_workload(MAX_CORE_THREADS + _i, 1e9, DURATIONS_CONSTANT, 1e6);
    Objective objective = {0, INFINITY, INFINITY, 0};
    Search search = sized(&workload, QUEUE_UNBOUNDED, objective).searches[SEARCH_AS_GIVEN];
    ck_assert_int_eq(search.meeting_threads, _i ? 0 : MAX_CORE_THREADS);
    ck_assert_int_eq(objective_judge(&objective, &search.missing), VIOLATION_OVERLOADED);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("sim/sizing", &tests);
    tcase_add_test(tests, an_unbounded_queue_gets_the_fewest_threads);
    tcase_add_test(tests, a_bounded_queue_gets_an_edge);
    tcase_add_test(tests, a_percentile_is_judged_to_the_microsecond);
    tcase_add_test(tests, the_longest_task_may_still_be_slowed_down);
    tcase_add_loop_test(tests, the_search_stops_at_ten_thousand_threads, 0, 2);
    return suite;
}
