// Long lines, many tasks, and little memory.
#include <stdio.h>
#include <stdlib.h>

#include "api/base/budget.h"
#include "api/trace/tokenizers/row.h"
#include "tests/api/trace/expect.h"
#include "tests/support/failing_allocator.h"

#define HEADER "start_ms,duration_ms,note\n"

// Reads `before`, then `filler` so many times, then `after`, whole and in pieces.
static Reading read_filled(const char *before, const char *filler, size_t times,
                           const char *after) {
    Allocator system = allocator_system();
    Buffer text = {.allocator = &system};
    buffer_add(&text, before);
    for (size_t i = 0; i < times; i++) {
        buffer_add(&text, filler);
    }
    buffer_add(&text, after);
    TraceInput input = {.bytes = text.bytes, .length = text.length};
    Reading whole = read_trace_input(input);
    input.piece_bytes = 4099;
    Reading cut = read_trace_input(input);
    ck_assert(readings_equal(&whole, &cut));
    reading_free(&cut);
    buffer_free(&text);
    return whole;
}

START_TEST(a_line_may_have_a_mebibyte) {
    Reading longest = read_filled(HEADER "0,1,", "abcd", MAX_ROW_BYTES / 4 - 1, "\n");
    ck_assert_uint_eq(longest.count, 1);
    reading_free(&longest);
    Reading longer = read_filled(HEADER "0,1,", "abcd", MAX_ROW_BYTES / 4 - 1, "e\n");
    expect_text(longer.problem.detail, "Line 2 is longer than 1 MiB");
}

START_TEST(a_long_first_line_has_lost_its_ends) {
    Reading reading = read_filled("start_ms,duration_ms", "1000,200", MAX_ROW_BYTES / 4, "");
    expect_text(reading.problem.detail, "--data-binary");
}

START_TEST(an_open_quote_is_not_held_for_ever) {
    Reading reading = read_filled(HEADER "0,1,\"", "1,1,abc\n", MAX_ROW_BYTES / 8, "\"\n");
    expect_text(reading.problem.detail, "Line 2 opens a quote");
}

START_TEST(only_so_many_titles_are_passed) {
    Reading found = read_filled("", "title\n", 100, HEADER "0,1,a\n");
    ck_assert_uint_eq(found.count, 1);
    reading_free(&found);
    Reading missed = read_filled("", "title\n", 101, HEADER "0,1,a\n");
    expect_text(missed.problem.detail, "Line 1 names no column");
}

START_TEST(columns_past_the_limit_are_not_read) {
    Reading reading = read_filled("", "a,", MAX_ROW_CELLS, HEADER "0,1,a\n");
    expect_text(reading.problem.detail, "Line 1 names no column");
}

enum { ROWS_A_PIECE = 10000, ROW_BYTES = 4 };

static TraceReader *reader_with_tasks(size_t tasks, Allocator *allocator) {
    static char piece[ROWS_A_PIECE * ROW_BYTES + 1];
    for (size_t i = 0; i < ROWS_A_PIECE; i++) {
        memcpy(piece + i * ROW_BYTES, "1,1\n", ROW_BYTES + 1);
    }
    Problem problem;
    TraceReader *reader = trace_open(NULL, 0, 1, allocator, &problem);
    bool ok = trace_feed(reader, "end_s,dur_us\n", strlen("end_s,dur_us\n"), &problem);
    for (size_t fed = 0; fed < tasks; fed += ROWS_A_PIECE) {
        ok = ok && trace_feed(reader, piece, sizeof piece - 1, &problem);
    }
    ck_assert_msg(ok, "%s", problem.detail);
    return reader;
}

START_TEST(a_task_takes_at_most_32_bytes) {
    size_t tasks = (size_t)_i * ROWS_A_PIECE;
    Allocator system = allocator_system();
    Budget budget = {.limit = SIZE_MAX / 2, .source = &system};
    Account account = account_open(&budget, SPEND_ON_READING, 32 * tasks);
    TraceReader *reader = reader_with_tasks(tasks, &account.allocator);
    Problem problem;
    Recording recording;
    ck_assert(trace_finish(reader, &recording, &problem));
    ck_assert_uint_eq(recording.count, tasks);
    trace_close(reader);
}

// One value holds them all, and none may be kept as text.
START_TEST(a_span_takes_at_most_32_bytes) {
    enum { SPANS = 60000 };
    static const char OPENING[] = "{\"data\":[";
    static const char TRACE[] =
        "{\"spans\":[{\"spanID\":\"1\",\"operationName\":\"a\",\"startTime\":1,\"duration\":1,"
        "\"processID\":\"p\"}],\"processes\":{\"p\":{\"serviceName\":\"shop\"}}},";
    Allocator system = allocator_system();
    Budget budget = {.limit = SIZE_MAX / 2, .source = &system};
    Account account = account_open(&budget, SPEND_ON_READING, (size_t)32 * SPANS);
    Problem problem;
    TraceReader *reader = trace_open(NULL, 0, 1, &account.allocator, &problem);
    bool ok = trace_feed(reader, OPENING, strlen(OPENING), &problem);
    for (size_t i = 0; i < SPANS; i++) {
        ok = ok && trace_feed(reader, TRACE, strlen(TRACE), &problem);
    }
    Recording recording;
    ck_assert_msg(ok && trace_feed(reader, "{}]}", 4, &problem) &&
                      trace_finish(reader, &recording, &problem),
                  "%s", problem.detail);
    ck_assert_uint_eq(recording.count, SPANS);
    trace_close(reader);
}

// The CSV parser's own copy of a cell is counted too.
START_TEST(a_long_cell_is_counted_twice) {
    enum { CELL_BYTES = 500000 };
    static char text[CELL_BYTES + 100];
    int length = snprintf(text, sizeof text, HEADER "0,1,%0*d\n", CELL_BYTES, 0);
    Allocator system = allocator_system();
    Budget budget = {.limit = SIZE_MAX / 2, .source = &system};
    Account account = account_open(&budget, SPEND_ON_READING, (size_t)_i * CELL_BYTES);
    Reading reading = read_trace_input(
        (TraceInput){.bytes = text, .length = (size_t)length, .allocator = &account.allocator});
    ck_assert_int_eq(reading.problem.code, _i > 2 ? PROBLEM_NONE : PROBLEM_OUT_OF_CAPACITY);
    reading_free(&reading);
}

START_TEST(the_task_after_ten_million_is_refused_at_once) {
    Allocator system = allocator_system();
    TraceReader *reader = reader_with_tasks(MAX_RUN_TASKS, &system);
    Problem problem;
    ck_assert(!trace_feed(reader, "1,1\n", ROW_BYTES, &problem));
    ck_assert_int_eq(problem.code, PROBLEM_TOO_LARGE);
    trace_close(reader);
}

static const char *const ALLOCATING[] = {
    "Title\nstart_s,duration_ms\n1,1\n1,2\n0,\"3\"",
    "timeStamp,elapsed,label,threadName\n1,5,a,t1\n1,2,a-0,t1\n",
    "at=1709287200 took=1ms path=/a\nat=1709287200 took=1ms path=/b\n",
    ("{\"spans\":[{\"spanID\":\"1\",\"operationName\":\"a\",\"startTime\":0,\"duration\":1,"
     "\"processID\":\"p\"}],\"processes\":{\"p\":{\"serviceName\":\"shop\"}}}"),
};

START_TEST(any_allocation_may_fail) {
    const char *text = ALLOCATING[_i / 2];
    FailingAllocator allocator;
    long n = 0;
    do {
        failing_allocator_init(&allocator);
        fail_allocation(&allocator, ++n, false);
        Reading reading = read_trace_input((TraceInput){.bytes = text,
                                                        .length = strlen(text),
                                                        .piece_bytes = (size_t)_i % 2,
                                                        .allocator = &allocator.allocator});
        ck_assert_int_eq(reading.problem.code,
                         allocator.has_failed ? PROBLEM_OUT_OF_CAPACITY : PROBLEM_NONE);
        ck_assert_uint_eq(allocator.bytes, 0);
        reading_free(&reading);
    } while (allocator.has_failed);
    ck_assert_int_gt(n, 5);
}

Suite *test_suite(void) {
    TCase *tests;
    Suite *suite = suite_with_case("trace limits", &tests);
    tcase_add_test(tests, a_line_may_have_a_mebibyte);
    tcase_add_test(tests, a_long_first_line_has_lost_its_ends);
    tcase_add_test(tests, an_open_quote_is_not_held_for_ever);
    tcase_add_test(tests, only_so_many_titles_are_passed);
    tcase_add_test(tests, columns_past_the_limit_are_not_read);
    tcase_add_loop_test(tests, a_task_takes_at_most_32_bytes, 6, 10);
    tcase_add_test(tests, a_span_takes_at_most_32_bytes);
    tcase_add_loop_test(tests, a_long_cell_is_counted_twice, 2, 4);
    if (!getenv("SANITIZER")) { // too slow under one
        tcase_add_test(tests, the_task_after_ten_million_is_refused_at_once);
    }
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, 2 * COUNT_OF(ALLOCATING));
    return suite;
}
