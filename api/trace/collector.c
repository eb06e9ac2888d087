#include "api/trace/collector.h"

#include <inttypes.h>
#include <math.h>

#include "api/trace/access_log.h"

// Where to explain a bad row, or NULL if nobody will read it.
static Problem *explanation(Collector *collector, Problem *problem) {
    if (!collector->options->skip_bad_rows) {
        return problem;
    }
    return collector->skipped_rows == 0 ? &collector->first_skipped : NULL;
}

static bool skip(Collector *collector) {
    collector->skipped_rows++;
    return collector->options->skip_bad_rows;
}

bool collect_bad_row(Collector *collector, const Problem *why, Problem *problem) {
    Problem *explained = explanation(collector, problem);
    if (explained) {
        *explained = *why;
    }
    return skip(collector);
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

static bool reject_width(Collector *collector, const Row *row, Problem *problem) {
    Problem *explained = explanation(collector, problem);
    if (explained) {
        problem_set(explained, PROBLEM_INVALID, "skipBadRows",
                    "Line %" PRIu64 " ends at column %zu, but the table has %zu columns. " SKIP_IT,
                    row->line, row->width, collector->layout.width);
    }
    return skip(collector);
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
    if (parse_spelled_duration(row_cell(row, layout->duration.index), &micros, &number)) {
        layout->spare_end = layout->end;
        layout->end = (Column){0};
    } else {
        layout->duration = (Column){0};
        layout->has_latencies = false;
    }
}

// A spreadsheet's last row. A task may be called "total" too, but is then no sum of the others.
static bool is_total(const Collector *collector, const Row *row, int64_t micros) {
    const double rounding = 0.01;
    Slice label = row_cell(row, 0);
    return is_letter(slice_first(label)) && collector->tasks.count > 1 &&
           fabs((double)micros - collector->total_micros) < rounding * collector->total_micros &&
           (slice_skip(&label, "total") || slice_is(label, "sum") ||
            slice_is(label, "grand total"));
}

// Leaves `column` at the one that is at fault.
static CellFault read_task(Collector *collector, const Row *row, TimedTask *task, Column **column) {
    Layout *layout = &collector->layout;
    *column = layout_stamp(layout);
    CellFault fault = column_read_time(*column, row, collector->options, &task->at_micros);
    if (fault != CELL_OK) {
        return fault;
    }
    if (collector->tasks.count > 0 &&
        imaxabs(task->at_micros - collector->tasks.items[0].at_micros) > MAX_STRAY_MICROS) {
        return CELL_FAR_FROM_OTHERS;
    }
    if (layout->start.present && layout->end.present && layout->duration.present) {
        choose_end_or_duration(layout, row);
    }
    if (layout->duration.present) {
        *column = &layout->duration;
        fault = column_read_duration(*column, row, &task->duration_micros);
    } else {
        *column = &layout->end;
        fault = column_read_time(*column, row, collector->options, &task->duration_micros);
        task->duration_micros -= task->at_micros;
        int64_t cycle_micros = collector->options->time_format.cycle.micros;
        if (task->duration_micros < -cycle_micros / 2) { // it ran past midnight
            task->duration_micros += cycle_micros;
        }
    }
    return fault != CELL_OK                                  ? fault
           : task->duration_micros < 0                       ? CELL_NEGATIVE
           : task->duration_micros > MAX_TASK_MICROS         ? CELL_TOO_LONG
           : is_total(collector, row, task->duration_micros) ? CELL_TOTAL
                                                             : CELL_OK;
}

static bool reject(Collector *collector, const Row *row, const Column *column, CellFault fault,
                   Problem *problem) {
    if (fault == CELL_NO_DURATION_UNIT && collector->layout.format == FORMAT_ACCESS_LOG) {
        return access_log_ask(&collector->layout, row, true, problem);
    }
    // If the first task is the stray one, skipping would drop all the others.
    bool may_be_right =
        fault == CELL_FAR_FROM_OTHERS && collector->tasks.count == 1 && collector->skipped_rows > 0;
    if (!fault_is_local(fault) || may_be_right) {
        return column_explain(column, row, fault, problem);
    }
    Problem *explained = explanation(collector, problem);
    if (explained) {
        column_explain(column, row, fault, explained);
    }
    return skip(collector);
}

static bool add_task(Collector *collector, const Row *row, TimedTask task, Problem *problem) {
    if (collector->tasks.count == MAX_RUN_TASKS) {
        return problem_set(problem, PROBLEM_TOO_LARGE, NULL,
                           "The trace has more than 10,000,000 tasks by line %" PRIu64
                           ". Send a shorter "
                           "stretch of it, or choose rows with where=column:value.",
                           row->line);
    }
    if (collector->tasks.count == 0 &&
        !doubts_check_first_task(&collector->doubts, &collector->layout, row, task,
                                 collector->options, problem)) {
        return false;
    }
    if (!ARRAY_RESERVE(collector->allocator, collector->tasks, 1)) {
        return problem_out_of_memory(problem);
    }
    ARRAY_PUSH(collector->tasks, task);
    collector->total_micros += (double)task.duration_micros;
    collector->failed_rows += has_failed(&collector->layout, row);
    collector->doubts.transaction_rows += is_transaction(&collector->layout, row);
    return true;
}

static bool collect_header(Collector *collector, const Row *row, Problem *problem) {
    if (collector->tasks.count > 0 && collector->doubts.join_line == 0) {
        collector->doubts.join_line = row->line;
        collector->doubts.tasks_before_join = collector->tasks.count;
    }
    return layout_follow_header(&collector->layout, row, problem);
}

static bool is_filtered_out(Collector *collector, const Row *row) {
    const Layout *layout = &collector->layout;
    bool is_wanted = (!layout->metric.present ||
                      slice_is(row_cell(row, layout->metric.index), "http_req_duration")) &&
                     (!layout->filter.present || slice_equals(row_cell(row, layout->filter.index),
                                                              collector->options->where_value));
    collector->filtered_rows += !is_wanted;
    return !is_wanted;
}

static inline bool collect_task(Collector *collector, const Row *row, Problem *problem) {
    TimedTask task = {0};
    Column *column;
    CellFault fault = read_task(collector, row, &task, &column);
    return fault == CELL_OK ? add_task(collector, row, task, problem)
                            : reject(collector, row, column, fault, problem);
}

bool collect_table_row(Collector *collector, const Row *row, Problem *problem) {
    if (row->count == 0) {
        return true;
    }
    if (layout_is_header(&collector->layout, row)) {
        return collect_header(collector, row, problem);
    }
    if (!has_right_width(&collector->layout, row)) {
        return reject_width(collector, row, problem);
    }
    return is_filtered_out(collector, row) || collect_task(collector, row, problem);
}

bool collect_log_row(Collector *collector, Row *row, Problem *problem) {
    const TraceOptions *options = collector->options;
    if (row->count == 0 || is_filtered_out(collector, row)) {
        return true;
    }
    if (collector->tasks.count == 0 && !access_log_check_named_numbers(row, options, problem)) {
        return false;
    }
    if (!access_log_locate(&collector->layout, row, options, explanation(collector, problem))) {
        return skip(collector);
    }
    // The stamp is asked for last, once a row has shown that the rest is right.
    return collect_task(collector, row, problem) &&
           (options->stamp != STAMP_UNSAID || collector->tasks.count == 0 ||
            access_log_ask(&collector->layout, row, false, problem));
}

static bool explain_no_tasks(const Collector *collector, Problem *problem) {
    const Layout *layout = &collector->layout;
    if (collector->skipped_rows > 0) {
        return problem_set(problem, PROBLEM_INVALID, collector->first_skipped.field,
                           "No row could be read. %s", collector->first_skipped.detail);
    }
    if (collector->filtered_rows > 0 && layout->filter.present) {
        return problem_invalid(problem, "where",
                               "matches no task in column %zu. Letter case matters.",
                               layout->filter.index + 1);
    }
    return problem_set(problem, PROBLEM_INVALID, NULL,
                       collector->filtered_rows > 0
                           ? "These k6 results have no http_req_duration rows."
                           : "The trace has a header, but no rows below it.");
}

// Gives back the array's slack, before sorting takes more.
static bool trim_tasks(Collector *collector) {
    size_t size = sizeof *collector->tasks.items;
    TimedTask *trimmed = collector->allocator->resize(collector->allocator, collector->tasks.items,
                                                      collector->tasks.capacity * size,
                                                      collector->tasks.count * size);
    if (trimmed) {
        collector->tasks.items = trimmed;
        collector->tasks.capacity = collector->tasks.count;
    }
    return trimmed;
}

bool collector_finish(Collector *collector, char delimiter, Problem *problem) {
    const Layout *layout = &collector->layout;
    TimedTask *tasks = collector->tasks.items;
    size_t count = collector->tasks.count;
    if (count == 0) {
        return explain_no_tasks(collector, problem);
    }
    if (!column_check_numbers(&layout->start, delimiter, problem) ||
        !column_check_numbers(&layout->end, delimiter, problem) ||
        !column_check_numbers(&layout->duration, delimiter, problem)) {
        return false;
    }
    doubts_check_all_tasks(&collector->doubts, layout, tasks, count);
    collector->doubts.rollover =
        follow_rollovers(tasks, count, collector->options->time_format.cycle.micros);
    return trim_tasks(collector) || problem_out_of_memory(problem);
}
