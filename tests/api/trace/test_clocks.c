// Clocks that say less than they seem to: those that begin again, and those that are no Unix time.
#include "tests/api/trace/expect.h"

#define DATED "start,duration_ms\n"
#define TIME_OF_DAY "timeFormat=%T&spread=false"
#define FOLLOWED "nearest to the row before"
#define UNCLEAR "all were put in the same day"

static void expect_warning(const char *text, const char *query, const char *detail) {
    Reading reading = expect_reading(text, query);
    if (detail) {
        expect_text(reading.warnings, "DOUBTFUL_TRACE");
        expect_text(reading.warnings, detail);
    } else {
        ck_assert_str_eq(reading.warnings, "");
    }
    reading_free(&reading);
}

static const struct {
    GoodTrace trace;
    const char *warning; // a part of it, or NULL for none
} CYCLIC[] = {
    {{DATED "23:59:59,1\n00:00:01,2\n", TIME_OF_DAY, "0+1 2000+2"}, FOLLOWED},
    {{DATED "00:00:01,2\n23:59:59,1\n", TIME_OF_DAY, "0+1 2000+2"}, FOLLOWED},
    {{DATED "23:00:00,1\n02:00:00,3\n23:30:00,2\n", TIME_OF_DAY, "0+1 1800000+2 10800000+3"},
     FOLLOWED},
    {{DATED "20:00:00,1\n02:00:00,1\n08:00:00,1\n14:00:00,1\n20:00:00,1\n02:00:00,1\n", TIME_OF_DAY,
      "0+1 21600000+1 43200000+1 64800000+1 86400000+1 108000000+1"},
     FOLLOWED},
    {{"start,end\n23:59:59,00:00:02\n23:59:58,23:59:59\n", TIME_OF_DAY, "0+1000 1000+3000"}, NULL},
    {{DATED "11:59:59 PM,1\n12:00:01 AM,2\n", "timeFormat=%I:%M:%S %p", "0+1 2000+2"}, "which day"},
    {{DATED "59:59.5,1\n00:00.5,2\n", "timeFormat=%M:%S", "0+1 1000+2"}, "which hour"},
    {{DATED "Dec 31 23:59:59,1\nJan 1 00:00:01,2\n", "timeFormat=%b %d %T", "0+1 2000+2"},
     "which year"},
    {{DATED "08:00:00,1\n21:00:00,2\n", TIME_OF_DAY, "0+1 46800000+2"}, UNCLEAR},
    {{DATED "17:00:00,1\n09:00:00,2\n", TIME_OF_DAY, "0+2 28800000+1"}, UNCLEAR},
    {{DATED "08:00:01,1\n08:00:00,2\n19:00:00,3\n", TIME_OF_DAY, "0+2 1000+1 39600000+3"}, NULL},
    {{DATED "24-03-01 23:59:59,1\n24-03-01 00:00:00,2\n", "timeFormat=%y-%m-%d %T",
      "0+2 86399000+1"},
     NULL},
};

START_TEST(follows_times_that_begin_again) {
    expect_tasks(CYCLIC[_i].trace);
    expect_warning(CYCLIC[_i].trace.text, CYCLIC[_i].trace.query, CYCLIC[_i].warning);
}

START_TEST(an_end_just_before_its_start_is_no_rollover) {
    expect_refusal((BadTrace){"start,end\n10:00:01,10:00:00\n", TIME_OF_DAY, "skipBadRows",
                              "end before it starts"});
}

// Twenty tasks of 5 ms, 10 ms apart, by a clock with so many ticks to a millisecond.
static const struct {
    long long first;
    long long ticks;
    const char *query;
    const char *warning;
} COUNTERS[] = {
    {1700000000000001, 1000000, NULL, "in us, from the year 2023. System.nanoTime()"},
    {1700000000001, 1000000, NULL, "or timeUnit=ms if the reading is right"},
    {3000000001, 1, "spread=false", "in s, from the year 2065"},
    {1700000000000001, 1000000, "timeUnit=ns", NULL},
    {1700000000000001, 1000, "timeUnit=us", NULL},
    {1700000000001, 1, NULL, NULL},
    {1700000000000000001, 1000000, NULL, NULL},
};

START_TEST(doubts_an_uptime_that_looks_like_a_unix_time) {
    bool has_ends = _i % 2;
    size_t row = (size_t)_i / 2;
    long long ticks = COUNTERS[row].ticks;
    Allocator system = allocator_system();
    Buffer text = {.allocator = &system};
    buffer_add(&text, has_ends ? "start,end\n" : DATED);
    for (long long i = 0; i < 20; i++) {
        long long start = COUNTERS[row].first + 10 * i * ticks;
        buffer_printf(&text, "%lld,%lld\n", start, has_ends ? start + 5 * ticks : 5);
    }
    expect_warning(buffer_string(&text), COUNTERS[row].query, COUNTERS[row].warning);
    buffer_free(&text);
}

START_TEST(trusts_a_known_tools_microseconds) {
    Reading reading = expect_reading(
        "metric_name,timestamp,metric_value\nhttp_req_duration,1700000000000001,5\n", NULL);
    ck_assert_ptr_null(strstr(reading.warnings, "DOUBTFUL_TRACE"));
    reading_free(&reading);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("trace clocks", &tests);
    tcase_add_loop_test(tests, follows_times_that_begin_again, 0, COUNT_OF(CYCLIC));
    tcase_add_test(tests, an_end_just_before_its_start_is_no_rollover);
    tcase_add_loop_test(tests, doubts_an_uptime_that_looks_like_a_unix_time, 0,
                        2 * COUNT_OF(COUNTERS));
    tcase_add_test(tests, trusts_a_known_tools_microseconds);
    return suite;
}
