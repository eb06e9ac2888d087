#include "tests/api/trace/expect.h"

static Reading read_every_way(const char *text, const char *query) {
    static const size_t PIECE_BYTES[] = {1, 2, 7, 64};
    TraceInput input = {.bytes = text, .length = strlen(text), .query = query, .seed = 1};
    Reading whole = read_trace_input(input);
    for (size_t i = 0; i < COUNT_OF(PIECE_BYTES); i++) {
        input.piece_bytes = PIECE_BYTES[i];
        Reading cut = read_trace_input(input);
        ck_assert_msg(readings_equal(&whole, &cut), "pieces of %zu bytes differ", PIECE_BYTES[i]);
        reading_free(&cut);
    }
    return whole;
}

Reading expect_reading(const char *text, const char *query) {
    Reading reading = read_every_way(text, query);
    ck_assert_msg(reading.problem.code == PROBLEM_NONE, "%.200s\nwas refused: %s", text,
                  reading.problem.detail);
    return reading;
}

void expect_tasks(GoodTrace trace) {
    Reading reading = expect_reading(trace.text, trace.query);
    Allocator system = allocator_system();
    Buffer tasks = {.allocator = &system};
    for (size_t i = 0; i < reading.count; i++) {
        buffer_printf(&tasks, "%s%.15g+%.15g", i > 0 ? " " : "",
                      (double)reading.tasks[i].at_micros / 1000,
                      (double)reading.tasks[i].duration_micros / 1000);
    }
    ck_assert_msg(strcmp(buffer_string(&tasks), trace.tasks) == 0, "%s\ngave %s, not %s",
                  trace.text, buffer_string(&tasks), trace.tasks);
    buffer_free(&tasks);
    reading_free(&reading);
}

void expect_text(const char *text, const char *part) {
    ck_assert_msg(strstr(text, part), "%s\nlacks: %s", text, part);
}

void expect_refusal(BadTrace trace) {
    Reading reading = read_every_way(trace.text, trace.query);
    ck_assert_msg(reading.problem.code == PROBLEM_INVALID, "%.200s\nwas not refused", trace.text);
    expect_text(reading.problem.detail, trace.detail);
    ck_assert_str_eq(reading.problem.field, trace.field);
    reading_free(&reading);
}
