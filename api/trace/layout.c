#include "api/trace/layout.h"

#include <inttypes.h>

static void find_outcome(Layout *layout, const Row *row) {
    enum { FLAG_COUNT = 2 };
    static const char *const NAMES[] = {"success", "expected_response", "status_code",
                                        "responseCode", "status"};
    layout->outcome = (Column){0};
    for (size_t i = 0; i < COUNT_OF(NAMES) && !layout->outcome.present; i++) {
        layout->outcome = column_named(row, slice_of(NAMES[i]));
        layout->outcome_is_flag = i < FLAG_COUNT;
    }
    if (layout->format == FORMAT_JMETER) {
        layout->message = column_named(row, slice_of("responseMessage"));
    }
}

static bool apply_stamp(Layout *layout, Stamp stamp, Problem *problem) {
    if (stamp == STAMP_UNSAID) {
        return true;
    }
    if (layout->start.present && layout->end.present) {
        return problem_invalid(problem, "stamp",
                               "does not apply, since the table has starts and ends.");
    }
    Column column = *layout_stamp(layout);
    layout->start = stamp == STAMP_START ? column : (Column){0};
    layout->end = stamp == STAMP_END ? column : (Column){0};
    return true;
}

bool layout_from_row(Layout *layout, const Row *row, const TraceOptions *options, Fit *fit,
                     Problem *problem) {
    Choice choice = {.row = row, .options = options};
    bool is_chosen = choose_columns(&choice, problem);
    *fit = choice.fit;
    if (!is_chosen) {
        return false;
    }
    *layout = (Layout){.format = choice.tool ? choice.tool->format : FORMAT_TABLE,
                       .start = choice.columns[ROLE_START],
                       .end = choice.columns[ROLE_END],
                       .duration = choice.columns[ROLE_DURATION],
                       .spare_end = choice.spare_end,
                       .other_time = choice.other_time,
                       .has_header = *fit == FIT_HEADER,
                       .width = row->width,
                       .named_width = row->count};
    layout->has_latencies = (choice.tool && choice.tool->has_latencies) ||
                            read_heading(slice_of(layout->duration.name)).is_latency;
    if (layout->format == FORMAT_K6 && !same_name(options->where_column, slice_of("metric_name"))) {
        layout->metric = column_named(row, slice_of("metric_name"));
    }
    if (layout->has_header) {
        find_outcome(layout, row);
    }
    if (options->where_column.length > 0) {
        layout->filter = column_given(row, options->where_column);
        if (!layout->filter.present) {
            return explain_absent_column(row, "where", options->where_column, problem);
        }
    }
    return apply_stamp(layout, options->stamp, problem);
}

bool layout_follow_header(Layout *layout, const Row *row, Problem *problem) {
    Column *columns[] = {&layout->start, &layout->end, &layout->duration, &layout->metric,
                         &layout->filter};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        Column *column = columns[i];
        if (!column->present || same_name(row_cell(row, column->index), slice_of(column->name))) {
            continue;
        }
        Column moved = column_named(row, slice_of(column->name));
        if (!moved.present) {
            return problem_set(problem, PROBLEM_INVALID, NULL,
                               "Line %" PRIu64
                               " is another header, without the column \"%s\". Join only "
                               "files that have the same columns.",
                               row->line, column->name);
        }
        column->index = moved.index;
    }
    find_outcome(layout, row);
    layout->width = row->width;
    layout->named_width = row->count;
    return true;
}
