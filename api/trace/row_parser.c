#include "api/trace/row_parser.h"

#include <inttypes.h>
#include <math.h>

#include "api/trace/formats/access_log.h"

// Where to explain a bad row, or NULL if nobody will read it.
static Problem *explanation(RowParser *parser, Problem *problem) {
    if (!parser->options->skip_bad_rows) {
        return problem;
    }
    return parser->skipped_rows == 0 ? &parser->first_skipped : NULL;
}

// Counts a bad row, and returns whether reading may go on.
static bool skip(RowParser *parser) {
    parser->skipped_rows++;
    return parser->options->skip_bad_rows;
}

bool row_parser_add_bad_row(RowParser *parser, const Problem *why, Problem *problem) {
    Problem *explained = explanation(parser, problem);
    if (explained) {
        *explained = *why;
    }
    return skip(parser);
}

// Extra cells have shifted the columns. A row may lack its last cells, as spreadsheets leave empty
// ones out, but if it stops within the task's own then it was cut short.
static bool has_right_width(const Layout *layout, const Row *row) {
    if (row->width >= layout->named_width) {
        return row->count <= layout->named_width || row->width <= layout->width;
    }
    const Column *columns[] = {&layout->start, &layout->end, &layout->duration};
    bool fits = true;
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        fits &= !columns[i]->present || columns[i]->index + 1 != row->width;
    }
    return fits;
}

static bool reject_width(RowParser *parser, const Row *row, Problem *problem) {
    Problem *explained = explanation(parser, problem);
    if (explained) {
        problem_set(explained, PROBLEM_INVALID, "skipBadRows",
                    "Line %" PRIu64 " ends at column %zu, but the table has %zu columns.",
                    row->line, row->width, parser->layout.width);
        problem_append_hint(explained, SKIP_HINT("rows"));
    }
    return skip(parser);
}

static bool has_failed(const Layout *layout, const Row *row) {
    if (!layout->outcome.present) {
        return false;
    }
    Slice cell = row_cell(row, layout->outcome.index);
    if (slice_is(cell, "0")) { // k6's status when no reply came
        return layout->outcome_is_flag || layout->format == FORMAT_K6;
    }
    return (cell.length == 3 && (cell.text[0] == '4' || cell.text[0] == '5')) ||
           slice_is(cell, "false") || slice_skip(&cell, "fail") || slice_is(cell, "error");
}

static bool is_transaction(const Layout *layout, const Row *row) {
    if (!layout->message.present) {
        return false;
    }
    Slice cell = row_cell(row, layout->message.index);
    return slice_skip(&cell, "number of samples in transaction");
}

// End minus start beats a duration that has no unit.
static void choose_end_or_duration(Layout *layout, const Row *row) {
    int64_t micros;
    Decimal number;
    if (number_parse_duration(row_cell(row, layout->duration.index), &micros, &number)) {
        layout->redundant_end = layout->end;
        layout->end = (Column){0};
    } else {
        layout->duration = (Column){0};
        layout->has_latencies = false;
    }
}

// A spreadsheet's last row. A task may be called "total" too, but is then no sum of the others.
static bool is_total(const RowParser *parser, const Row *row, int64_t micros) {
    const double rounding = 0.01;
    Slice label = row_cell(row, 0);
    return ascii_is_letter(slice_first(label)) && parser->tasks.count > 1 &&
           fabs((double)micros - parser->total_micros) < rounding * parser->total_micros &&
           (slice_skip(&label, "total") || slice_is(label, "sum") ||
            slice_is(label, "grand total"));
}

// Leaves `column` at the one that has the error.
static CellError read_task(RowParser *parser, const Row *row, TimedTask *task, Column **column) {
    Layout *layout = &parser->layout;
    *column = layout_stamp(layout);
    CellError error = column_read_time(*column, row, parser->options, &task->at_micros);
    if (error != CELL_OK) {
        return error;
    }
    if (parser->tasks.count > 0 &&
        imaxabs(task->at_micros - parser->tasks.items[0].at_micros) > MAX_STRAY_MICROS) {
        return CELL_FAR_FROM_OTHERS;
    }
    if (layout->start.present && layout->end.present && layout->duration.present) {
        choose_end_or_duration(layout, row);
    }
    if (layout->duration.present) {
        *column = &layout->duration;
        error = column_read_duration(*column, row, &task->duration_micros);
    } else {
        *column = &layout->end;
        error = column_read_time(*column, row, parser->options, &task->duration_micros);
        task->duration_micros -= task->at_micros;
        int64_t cycle_micros = parser->options->time_format.cycle.micros;
        if (task->duration_micros < -cycle_micros / 2) { // it ran past midnight
            task->duration_micros += cycle_micros;
        }
    }
    if (error != CELL_OK) {
        return error;
    }
    if (task->duration_micros < 0) {
        return CELL_NEGATIVE;
    }
    if (task->duration_micros > MAX_TASK_MICROS) {
        return CELL_TOO_LONG;
    }
    return is_total(parser, row, task->duration_micros) ? CELL_TOTAL : CELL_OK;
}

static bool reject(RowParser *parser, const Row *row, const Column *column, CellError error,
                   Problem *problem) {
    if (error == CELL_NO_DURATION_UNIT && parser->layout.format == FORMAT_ACCESS_LOG) {
        return access_log_explain_missing_option(&parser->layout, row, true, problem);
    }
    // If the first task is the stray one, skipping would drop all the others.
    bool may_be_right =
        error == CELL_FAR_FROM_OTHERS && parser->tasks.count == 1 && parser->skipped_rows > 0;
    if (!column_error_is_skippable(error) || may_be_right) {
        return column_explain(column, row, error, problem);
    }
    Problem *explained = explanation(parser, problem);
    if (explained) {
        column_explain(column, row, error, explained);
    }
    return skip(parser);
}

static bool add_task(RowParser *parser, const Row *row, TimedTask task, Problem *problem) {
    if (parser->tasks.count == MAX_RUN_TASKS) {
        return problem_set(
            problem, PROBLEM_TOO_LARGE, NULL,
            "The trace has more than 10,000,000 tasks by line %" PRIu64
            ". Send a shorter stretch of it, or choose rows with {{where=column:value}}.",
            row->line);
    }
    if (parser->tasks.count == 0 &&
        !anomalies_check_first_task(&parser->anomalies, &parser->layout, row, task, parser->options,
                                    problem)) {
        return false;
    }
    uint16_t endpoint;
    if (!ARRAY_RESERVE(parser->allocator, parser->tasks, 1) ||
        !endpoints_intern(&parser->endpoints, parser->allocator, parser->endpoint, &endpoint)) {
        return problem_out_of_memory(problem);
    }
    ARRAY_PUSH(parser->tasks,
               ((TimedTask){task.at_micros, endpoint_pack(task.duration_micros, endpoint)}));
    parser->total_micros += (double)task.duration_micros;
    parser->failed_rows += has_failed(&parser->layout, row);
    parser->anomalies.transaction_rows += is_transaction(&parser->layout, row);
    return true;
}

static bool parse_header(RowParser *parser, const Row *row, Problem *problem) {
    if (parser->tasks.count > 0 && parser->anomalies.join_line == 0) {
        parser->anomalies.join_line = row->line;
        parser->anomalies.tasks_before_join = parser->tasks.count;
    }
    return layout_follow_header(&parser->layout, row, problem);
}

static bool is_filtered_out(RowParser *parser, const Row *row) {
    const Layout *layout = &parser->layout;
    bool is_wanted = (!layout->metric.present ||
                      slice_is(row_cell(row, layout->metric.index), "http_req_duration")) &&
                     (!layout->filter.present || slice_equals(row_cell(row, layout->filter.index),
                                                              parser->options->where_value));
    parser->filtered_rows += !is_wanted;
    return !is_wanted;
}

static inline bool parse_task(RowParser *parser, const Row *row, Problem *problem) {
    const Column *endpoint = &parser->layout.endpoint;
    endpoint_name(endpoint->present ? row_cell(row, endpoint->index) : slice_of(""),
                  parser->endpoint);
    if (*parser->options->where_endpoint && !parser->layout.filter.present &&
        strcmp(parser->endpoint, parser->options->where_endpoint) != 0) {
        parser->filtered_rows++;
        return true;
    }
    TimedTask task = {0};
    Column *column;
    CellError error = read_task(parser, row, &task, &column);
    return error == CELL_OK ? add_task(parser, row, task, problem)
                            : reject(parser, row, column, error, problem);
}

bool row_parser_add_table_row(RowParser *parser, const Row *row, Problem *problem) {
    if (row->count == 0) {
        return true;
    }
    if (layout_is_header(&parser->layout, row)) {
        return parse_header(parser, row, problem);
    }
    if (!has_right_width(&parser->layout, row)) {
        return reject_width(parser, row, problem);
    }
    if (is_filtered_out(parser, row)) {
        return true;
    }
    return parse_task(parser, row, problem);
}

bool row_parser_add_log_row(RowParser *parser, Row *row, Problem *problem) {
    const TraceOptions *options = parser->options;
    if (row->count == 0 || is_filtered_out(parser, row)) {
        return true;
    }
    if (parser->tasks.count == 0 && !access_log_check_named_numbers(row, options, problem)) {
        return false;
    }
    if (!access_log_locate(&parser->layout, row, options, explanation(parser, problem))) {
        return skip(parser);
    }
    if (!parse_task(parser, row, problem)) {
        return false;
    }
    // The stamp is asked for last, once a row has shown that the rest is right.
    if (options->stamp == STAMP_NOT_GIVEN && parser->tasks.count > 0) {
        return access_log_explain_missing_option(&parser->layout, row, false, problem);
    }
    return true;
}

static bool explain_no_tasks(const RowParser *parser, Problem *problem) {
    const Layout *layout = &parser->layout;
    if (parser->skipped_rows > 0) {
        problem_set(problem, PROBLEM_INVALID, parser->first_skipped.field,
                    "No row could be read. ");
        return problem_append_message(problem, problem_message(&parser->first_skipped));
    }
    if (parser->filtered_rows > 0 && layout->filter.present) {
        return problem_invalid_option(problem, "where",
                                      "matches no task in column %zu. Letter case matters.",
                                      layout->filter.index + 1);
    }
    if (parser->filtered_rows > 0 && *parser->options->where_endpoint) {
        return problem_invalid_option(
            problem, "where",
            "matches no task's endpoint. Without it, the answer lists the busiest.");
    }
    return problem_set(problem, PROBLEM_INVALID, NULL,
                       parser->filtered_rows > 0
                           ? "These k6 results have no http_req_duration rows."
                           : "The trace has a header, but no rows below it.");
}

// Gives back the array's slack, before sorting takes more.
static bool trim_tasks(RowParser *parser) {
    size_t size = sizeof *parser->tasks.items;
    TimedTask *trimmed =
        parser->allocator->resize(parser->allocator, parser->tasks.items,
                                  parser->tasks.capacity * size, parser->tasks.count * size);
    if (trimmed) {
        parser->tasks.items = trimmed;
        parser->tasks.capacity = parser->tasks.count;
    }
    return trimmed;
}

bool row_parser_finish(RowParser *parser, char delimiter, Problem *problem) {
    const Layout *layout = &parser->layout;
    TimedTask *tasks = parser->tasks.items;
    size_t count = parser->tasks.count;
    if (count == 0) {
        return explain_no_tasks(parser, problem);
    }
    if (!column_check_numbers(&layout->start, delimiter, problem) ||
        !column_check_numbers(&layout->end, delimiter, problem) ||
        !column_check_numbers(&layout->duration, delimiter, problem)) {
        return false;
    }
    anomalies_check_all_tasks(&parser->anomalies, layout, tasks, count);
    parser->anomalies.rollover =
        rollover_unwrap(tasks, count, parser->options->time_format.cycle.micros);
    if (!trim_tasks(parser)) {
        return problem_out_of_memory(problem);
    }
    return true;
}
