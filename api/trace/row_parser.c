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
    if (slice_is(cell, "0")) { // a tester's or a proxy's status when no reply came
        return layout->outcome_is_flag || layout->format->observer != SEEN_BY_SERVER;
    }
    return (cell.length == 3 && (cell.text[0] == '4' || cell.text[0] == '5')) ||
           slice_is(cell, "false") || slice_skip(&cell, "fail") || slice_is(cell, "error") ||
           slice_is(cell, "ko");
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
    if (error == CELL_NEGATIVE && parser->layout.format->has_unanswered) {
        parser->unanswered_rows++;
        return true;
    }
    if ((error == CELL_NEGATIVE || error == CELL_TOO_LONG) && !parser->layout.duration.present &&
        !day_order_check(&parser->day_order, problem)) {
        return false;
    }
    if (error == CELL_NO_DURATION_UNIT && parser->layout.format->syntax == SYNTAX_ACCESS_LOG) {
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

static bool put_task(RowParser *parser, size_t index, const Row *row, TimedTask task,
                     Problem *problem) {
    uint16_t endpoint;
    if (!endpoints_intern(&parser->endpoints, parser->allocator, parser->endpoint, &endpoint)) {
        return problem_out_of_memory(problem);
    }
    parser->tasks.items[index] =
        (TimedTask){task.at_micros, endpoint_pack(task.duration_micros, endpoint)};
    parser->total_micros += (double)task.duration_micros;
    parser->failed_rows += has_failed(&parser->layout, row);
    return true;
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
    if (!ARRAY_RESERVE(parser->allocator, parser->tasks, 1)) {
        return problem_out_of_memory(problem);
    }
    spacing_add(&parser->anomalies.spacing, task.at_micros);
    return put_task(parser, parser->tasks.count++, row, task, problem);
}

// Counts each of JMeter's requests once, and no row that only adds them up.
static bool add_jmeter_row(RowParser *parser, const Row *row, TimedTask task, Problem *problem) {
    const Layout *layout = &parser->layout;
    JmeterRow *last = jmeter_last_row(&parser->jmeter, parser->allocator, layout, row);
    if (!last) {
        return problem_out_of_memory(problem);
    }
    bool is_doubtful = last == &parser->jmeter.other || !layout->pause.present;
    bool was_transaction = last->is_transaction;
    TimedTask from_start = task;
    from_start.at_micros -= layout->start.present ? 0 : task.duration_micros;
    JmeterRole role = jmeter_follow(&parser->jmeter, last, layout, row, from_start);
    parser->filtered_rows += role != JMETER_REQUEST;
    if (role == JMETER_PARENT) {
        return true;
    }
    if (role == JMETER_FIRST_CHILD) {
        parser->total_micros -= (double)packed_duration_micros(parser->tasks.items[last->task]);
        parser->failed_rows -= last->has_failed;
        parser->anomalies.transaction_rows -= was_transaction && is_doubtful;
    } else {
        last->task = parser->tasks.count;
    }
    last->has_failed = has_failed(layout, row);
    parser->anomalies.transaction_rows += last->is_transaction && is_doubtful;
    return role == JMETER_FIRST_CHILD ? put_task(parser, last->task, row, task, problem)
                                      : add_task(parser, row, task, problem);
}

static bool parse_header(RowParser *parser, const Row *row, Problem *problem) {
    if (parser->tasks.count > 0 && parser->anomalies.join_line == 0) {
        parser->anomalies.join_line = row->line;
        parser->anomalies.tasks_before_join = parser->tasks.count;
    }
    return layout_follow_header(&parser->layout, row, problem);
}

static bool is_selected(const Layout *layout, const Row *row) {
    Slice cell = column_cell(&layout->selector, row);
    return !layout->selector.present || (slice_skip(&cell, layout->format->selector.value) &&
                                         (cell.length == 0 || cell.text[0] == '.'));
}

static bool is_filtered_out(RowParser *parser, const Row *row) {
    const Layout *layout = &parser->layout;
    bool is_wanted = is_selected(layout, row) &&
                     (!layout->filter.present || slice_equals(row_cell(row, layout->filter.index),
                                                              parser->options->where_value));
    parser->filtered_rows += !is_wanted;
    return !is_wanted;
}

// In a table's own column "endpoint", the option also matches as it does in any other column.
static bool is_wanted_endpoint(const RowParser *parser, const Row *row) {
    const Layout *layout = &parser->layout;
    const TraceOptions *options = parser->options;
    if (layout->format->syntax == SYNTAX_CELLS &&
        slice_is(slice_of(layout->endpoint.name), "endpoint")) {
        return slice_equals(column_cell(&layout->endpoint, row), options->where_value) ||
               slice_equals(slice_of(parser->endpoint), options->where_value);
    }
    return strcmp(parser->endpoint, options->where_endpoint) == 0;
}

static inline bool parse_task(RowParser *parser, const Row *row, Problem *problem) {
    endpoint_name(column_cell(&parser->layout.endpoint, row), parser->endpoint);
    if (*parser->options->where_endpoint && !parser->layout.filter.present &&
        !is_wanted_endpoint(parser, row)) {
        parser->filtered_rows++;
        return true;
    }
    if (!parser->day_order.is_settled && !parser->options->has_time_format &&
        !day_order_follow(&parser->day_order, &parser->layout, row, parser->tasks.items,
                          parser->tasks.count, problem)) {
        return false;
    }
    TimedTask task = {0};
    Column *column;
    CellError error = read_task(parser, row, &task, &column);
    if (error != CELL_OK) {
        return reject(parser, row, column, error, problem);
    }
    return parser->layout.format->has_sub_results ? add_jmeter_row(parser, row, task, problem)
                                                  : add_task(parser, row, task, problem);
}

bool row_parser_add_row(RowParser *parser, const Row *row, Problem *problem) {
    return is_filtered_out(parser, row) || parse_task(parser, row, problem);
}

// A log has other messages among its requests. One that has a status was a request, though.
bool row_parser_add_record(RowParser *parser, const Record *record, Problem *problem) {
    Layout *layout = &parser->layout;
    const Row *row = &record->values;
    if (layout_follow_record(layout, &record->names) ||
        (column_cell(&layout->outcome, row).length > 0 &&
         column_cell(&layout->endpoint, row).length > 0)) {
        return row_parser_add_row(parser, row, problem);
    }
    parser->filtered_rows++;
    parser->anomalies.other_records++;
    return true;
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
    return row_parser_add_row(parser, row, problem);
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
    if (parser->unanswered_rows > 0) {
        return problem_set(
            problem, PROBLEM_INVALID, NULL,
            "No request in this log reached a server and got its answer, so none has a duration.");
    }
    if (parser->filtered_rows > 0 && layout->filter.present &&
        layout->format->syntax >= SYNTAX_PAIRS) {
        return problem_invalid_option(problem, "where",
                                      "matches no task's \"%s\". Letter case matters.",
                                      layout->filter.name);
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
    if (layout->format->syntax == SYNTAX_SPANS) {
        return problem_set(
            problem, PROBLEM_INVALID, NULL,
            "No span is of the kind SERVER, so none is a request that a pool served.");
    }
    if (parser->filtered_rows > 0 && layout->format->selector.value) {
        return problem_set(problem, PROBLEM_INVALID, NULL, "These results have no %s rows.",
                           layout->format->selector.value);
    }
    return problem_set(problem, PROBLEM_INVALID, NULL,
                       "The trace has a header, but no rows below it.");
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

bool row_parser_finish(RowParser *parser, Problem *problem) {
    const Layout *layout = &parser->layout;
    char delimiter = layout->separator;
    TimedTask *tasks = parser->tasks.items;
    size_t count = parser->tasks.count;
    if (count == 0) {
        return explain_no_tasks(parser, problem);
    }
    if (!day_order_check(&parser->day_order, problem) ||
        !column_check_numbers(&layout->start, delimiter, problem) ||
        !column_check_numbers(&layout->end, delimiter, problem) ||
        !column_check_numbers(&layout->duration, delimiter, problem) ||
        !anomalies_check_all_tasks(&parser->anomalies, layout, tasks, count, parser->options,
                                   problem)) {
        return false;
    }
    parser->anomalies.rollover =
        rollover_unwrap(tasks, count, parser->options->time_format.cycle.micros);
    if (!trim_tasks(parser)) {
        return problem_out_of_memory(problem);
    }
    return true;
}

void row_parser_free(RowParser *parser) {
    ARRAY_FREE(parser->allocator, parser->tasks);
    endpoints_free(&parser->endpoints, parser->allocator);
    jmeter_free(&parser->jmeter, parser->allocator);
}
