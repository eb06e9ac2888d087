// An input is a line of options, as in a query, and then a trace.
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/api/trace/reading.h"
#include "tests/support/failing_allocator.h"

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char *claim) {
    if (!holds) {
        fprintf(stderr, "This does not hold: %s\n", claim);
        abort();
    }
}

static void check_tasks(const Reading *reading) {
    REQUIRE(reading->count > 0 && reading->tasks[0].at_micros == 0);
    for (size_t i = 0; i < reading->count; i++) {
        TimedTask task = reading->tasks[i];
        REQUIRE(task.duration_micros >= 1 && task.duration_micros <= MAX_TASK_MICROS);
        REQUIRE(i == 0 || task.at_micros >= reading->tasks[i - 1].at_micros);
    }
}

// The report is JSON, and accounts for every row.
static void check_report(const Reading *reading) {
    char text[sizeof *reading];
    snprintf(text, sizeof text, "{%s%s%s}", reading->source, *reading->warnings ? "," : "",
             reading->warnings);
    json_t *report = json_loads(text, 0, NULL);
    int rows, filtered, skipped, failed;
    REQUIRE(json_unpack(report, "{s:{s:i,s:i,s:i,s:i}}", "source", "rows", &rows, "filteredRows",
                        &filtered, "skippedRows", &skipped, "failedRows", &failed) == 0);
    REQUIRE(rows - filtered - skipped == (int)reading->count && failed <= (int)reading->count);
    json_decref(report);
}

static void check_problem(const Problem *problem, const char *query) {
    REQUIRE(problem->code == PROBLEM_INVALID && *problem->detail);
    REQUIRE(!*problem->field || trace_takes_parameter(problem->field) ||
            strstr(query, problem->field));
}

static bool is_packed(TraceInput input) {
    return input.bytes && input.length > 0 && input.bytes[0] == '\x1f';
}

// A damaged gzip file may unpack to a bad row before its checksum fails, if its pieces are small.
static void check_same(const Reading *expected, TraceInput input) {
    Reading reading = read_trace_input(input);
    bool both_refuse =
        expected->problem.code != PROBLEM_NONE && reading.problem.code != PROBLEM_NONE;
    REQUIRE(readings_equal(expected, &reading) || (is_packed(input) && both_refuse));
    reading_free(&reading);
}

static void check_other_line_ends(const Reading *expected, TraceInput input, const char *end) {
    if (is_packed(input) || memchr(input.bytes, '\r', input.length)) {
        return;
    }
    Allocator system = allocator_system();
    Buffer text = {.allocator = &system};
    for (size_t i = 0; i < input.length; i++) {
        bool is_end = input.bytes[i] == '\n';
        buffer_add_bytes(&text, is_end ? end : input.bytes + i, is_end ? strlen(end) : 1);
    }
    input.bytes = text.bytes;
    input.length = text.length;
    check_same(expected, input);
    buffer_free(&text);
}

// Leave to skip bad rows changes nothing in a trace that has none.
static void check_skipping(const Reading *expected, TraceInput input) {
    char *query;
    if (!strstr(input.query, "skipBadRows") &&
        asprintf(&query, "skipBadRows=true&%s", input.query) > 0) {
        input.query = query;
        check_same(expected, input);
        free(query);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *bytes = (const char *)data;
    const char *end = memchr(bytes, '\n', size);
    if (!end) {
        return -1;
    }
    char *query = strndup(bytes, (size_t)(end - bytes));
    FailingAllocator allocator;
    failing_allocator_init(&allocator);
    TraceInput input = {.bytes = end + 1,
                        .length = size - (size_t)(end + 1 - bytes),
                        .query = query,
                        .allocator = &allocator.allocator};
    Reading whole = read_trace_input(input);
    if (whole.problem.code == PROBLEM_NONE) {
        check_tasks(&whole);
        check_report(&whole);
        check_skipping(&whole, input);
    } else {
        check_problem(&whole.problem, query);
    }
    trace_recognize_json(input.bytes, input.length, (const char *[]){"workload", NULL}, true,
                         input.allocator);
    input.piece_bytes = 1 + size % 23;
    check_same(&whole, input);
    check_other_line_ends(&whole, input, size % 2 ? "\r\n" : "\r");
    REQUIRE(allocator.bytes == 0);
    reading_free(&whole);
    free(query);
    return 0;
}
