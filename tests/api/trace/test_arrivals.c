// Sorting, and scattering coarse timestamps.
#include <inttypes.h>
#include <stdlib.h>

#include "api/trace/sort.h"
#include "tests/api/trace/expect.h"

enum { SECOND = 1000000, STAMPS = 3, TASKS_A_STAMP = 400, TASKS = STAMPS * TASKS_A_STAMP };

static int by_arrival_then_duration(const void *left, const void *right) {
    const TimedTask *a = left;
    const TimedTask *b = right;
    int64_t difference = a->at_micros != b->at_micros ? a->at_micros - b->at_micros
                                                      : a->duration_micros - b->duration_micros;
    return (difference > 0) - (difference < 0);
}

START_TEST(sorting_keeps_ties_in_order) {
    enum { MOST = 300 };
    uint64_t state = test_seed();
    for (size_t count = 1; count <= MOST; count++) {
        TimedTask tasks[MOST];
        TimedTask expected[MOST];
        TimedTask spare[MOST / 2];
        int64_t drift = random_between(&state, -1, 1);
        for (size_t i = 0; i < count; i++) {
            int64_t at = drift * (int64_t)i + random_between(&state, 0, 20);
            tasks[i] = expected[i] = (TimedTask){at, (int64_t)i};
        }
        qsort(expected, count, sizeof *expected, by_arrival_then_duration);
        sort_tasks(tasks, count, spare + (MOST / 2 - count / 2));
        ck_assert_int_eq(memcmp(tasks, expected, count * sizeof *tasks), 0);
    }
}

// Bursts within bursts, at every scale, crowd the stretches that the sort deals tasks into.
START_TEST(sorts_clustered_times) {
    enum { COUNT = 20001 };
    static TimedTask tasks[COUNT];
    static TimedTask expected[COUNT];
    static TimedTask spare[COUNT / 2];
    uint64_t state = test_seed();
    for (size_t i = 0; i < COUNT; i++) {
        int64_t at =
            random_between(&state, -99, 99) * (INT64_C(1) << random_between(&state, 0, 54));
        tasks[i] = expected[i] = (TimedTask){at, (int64_t)i};
    }
    qsort(expected, COUNT, sizeof *expected, by_arrival_then_duration);
    sort_tasks(tasks, COUNT, spare);
    ck_assert_int_eq(memcmp(tasks, expected, sizeof tasks), 0);
}

// Task i has the stamp (i % STAMPS) * step, and takes i + 1 microseconds.
static Reading read_coarse(size_t step_seconds, bool reversed, uint64_t seed, const char *query) {
    Allocator system = allocator_system();
    Buffer text = {.allocator = &system};
    buffer_add(&text, "start_s,duration_us\n");
    for (size_t row = 0; row < TASKS; row++) {
        size_t i = reversed ? TASKS - 1 - row : row;
        buffer_printf(&text, "%zu,%zu\n", i % STAMPS * step_seconds, i + 1);
    }
    Reading reading = read_trace_input(
        (TraceInput){.bytes = text.bytes, .length = text.length, .query = query, .seed = seed});
    buffer_free(&text);
    ck_assert_uint_eq(reading.count, TASKS);
    return reading;
}

START_TEST(scatters_evenly_within_the_second_or_minute) {
    enum { QUARTERS = 4 };
    int64_t period = _i == 0 ? SECOND : 60 * SECOND;
    Reading reading = read_coarse(_i == 0 ? 2 : 120, false, 1, NULL);
    int in_quarter[QUARTERS] = {0};
    for (size_t i = 0; i < TASKS; i++) {
        TimedTask task = reading.tasks[i];
        int64_t offset = task.at_micros - (task.duration_micros - 1) % STAMPS * 2 * period;
        ck_assert_int_gt(offset, -period / 50); // the first arrival became 0
        ck_assert_int_lt(offset, period);
        in_quarter[offset * QUARTERS / period]++;
    }
    for (size_t i = 0; i < QUARTERS; i++) {
        ck_assert_int_lt(abs(in_quarter[i] - TASKS / QUARTERS), 60); // four standard deviations
    }
    expect_text(reading.warnings,
                _i == 0 ? "COARSE_TIMESTAMPS\",\"detail\":\"The timestamps are whole seconds"
                        : "whole minutes");
    reading_free(&reading);
}

static const struct {
    int64_t first_millis;
    int64_t step_millis;
    int stamps;
    int64_t width_millis; // of the scattering
    const char *warning;
} STEPS[] = {
    {0, 10000, 10, 10000, "within their 10-second step"},
    {7000, 2000, 10, 2000, "within their 2-second step"},
    {7000, 60000, 10, 60000, "within their minute"},
    {0, 10000, 9, 1000, "a multiple of 10 s apart, and were not scattered that widely"},
    {0, 300000, 10, 60000, "a multiple of 300 s apart"},
    {0, 100, 10, 0, "a multiple of 0.1 s apart"},
    {500, 10000, 10, 0, "a multiple of 10 s apart"},
};

// A task's duration, in microseconds, is one more than the number of its stamp.
START_TEST(scatters_over_the_stamps_step_or_says_that_it_did_not) {
    Allocator system = allocator_system();
    Buffer text = {.allocator = &system};
    buffer_add(&text, "start_ms,duration_us\n");
    for (int i = 0; i < TASKS; i++) {
        int stamp = i % STEPS[_i].stamps;
        buffer_printf(&text, "%" PRId64 ",%d\n",
                      STEPS[_i].first_millis + stamp * STEPS[_i].step_millis, stamp + 1);
    }
    Reading reading = expect_reading(buffer_string(&text), NULL);
    for (size_t i = 0; i < reading.count; i++) {
        TimedTask *task = &reading.tasks[i];
        task->at_micros -= (task->duration_micros - 1) * STEPS[_i].step_millis * 1000;
    }
    TimeRange moves = sort_time_range(reading.tasks, reading.count);
    ck_assert_int_le(moves.last_micros - moves.first_micros, STEPS[_i].width_millis * 1000);
    ck_assert_int_ge(moves.last_micros - moves.first_micros, STEPS[_i].width_millis * 980);
    expect_text(reading.warnings, STEPS[_i].warning);
    reading_free(&reading);
    buffer_free(&text);
}

START_TEST(scattering_depends_on_the_seed_and_not_on_row_order) {
    Reading first = read_coarse(1, false, 1, NULL);
    Reading reversed = read_coarse(1, true, 1, NULL);
    Reading reseeded = read_coarse(1, false, 2, NULL);
    ck_assert(readings_equal(&first, &reversed));
    ck_assert(!readings_equal(&first, &reseeded));
    reading_free(&first);
    reading_free(&reversed);
    reading_free(&reseeded);
}

START_TEST(scatters_an_end_and_not_the_start_before_it) {
    Reading reading = expect_reading("end_s,duration_s\n10,10.5\n10,0.25\n", NULL);
    ck_assert_int_eq(reading.tasks[0].duration_micros, 10500000);
    ck_assert_int_ne(reading.tasks[1].at_micros, 10250000);
    ck_assert_int_lt(llabs(reading.tasks[1].at_micros - 10250000), SECOND);
    reading_free(&reading);
}

static const GoodTrace AS_WRITTEN[] = {
    {"start_s,duration_ms\n1,1\n1,2\n0,3\n", "spread=false", "0+3 1000+1 1000+2"},
    {"start_s,duration_ms\n1,1\n1,2\n0.5,3\n", NULL, "0+3 500+1 500+2"},
    {"start_s,duration_ms\n2,1\n-1,2\n0,3\n", NULL, "0+2 1000+3 3000+1"},
    {"end_s,duration_s\n10,10\n5,5\n7,7\n", NULL, "0+10000 0+5000 0+7000"},
};

START_TEST(leaves_other_stamps_as_written) {
    expect_tasks(AS_WRITTEN[_i]);
    Reading reading = expect_reading(AS_WRITTEN[_i].text, AS_WRITTEN[_i].query);
    ck_assert_str_eq(reading.warnings, "");
    reading_free(&reading);
}

START_TEST(warns_when_whole_second_durations_hide_work) {
    Reading reading = expect_reading("start_ms,duration_s\n1,0\n2,0\n3,1\n", NULL);
    expect_text(
        reading.warnings,
        "COARSE_TIMESTAMPS\",\"detail\":\"The durations are whole seconds, and 2 of 3 are 0.");
    reading_free(&reading);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("trace arrivals", &tests);
    tcase_add_test(tests, sorting_keeps_ties_in_order);
    tcase_add_test(tests, sorts_clustered_times);
    tcase_add_loop_test(tests, scatters_evenly_within_the_second_or_minute, 0, 2);
    tcase_add_loop_test(tests, scatters_over_the_stamps_step_or_says_that_it_did_not, 0,
                        COUNT_OF(STEPS));
    tcase_add_test(tests, scattering_depends_on_the_seed_and_not_on_row_order);
    tcase_add_test(tests, scatters_an_end_and_not_the_start_before_it);
    tcase_add_loop_test(tests, leaves_other_stamps_as_written, 0, COUNT_OF(AS_WRITTEN));
    tcase_add_test(tests, warns_when_whole_second_durations_hide_work);
    return suite;
}
