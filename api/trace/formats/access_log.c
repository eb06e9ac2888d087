#include "api/trace/formats/access_log.h"

#include <assert.h>
#include <inttypes.h>

#include "api/trace/tokenizers/log_fields.h"

enum { STATUS_BYTES = 3, SHOWN_BYTES = 40 };

// The first at or after `index`, or else the row's count.
static size_t find_stamp(const Row *row, size_t index) {
    while (index < row->count &&
           !(log_fields_is_in(row, index, '[') && date_begins_as_in_logs(row_cell(row, index)))) {
        index++;
    }
    return index;
}

bool access_log_has_joined_lines(Slice line) {
    size_t stamps = 0;
    for (size_t at = 0; at < line.length; at++) {
        stamps += line.text[at] == '[' && date_begins_as_in_logs(slice_after(line, at + 1));
    }
    const char *version = memmem(line.text, line.length, " HTTP/", strlen(" HTTP/"));
    return stamps > 1 ||
           (stamps == 0 && version &&
            slice_contains(slice_after(line, (size_t)(version + 1 - line.text)), " HTTP/"));
}

// The status is the three digits that come after the request.
static size_t find_status(const Row *row, size_t stamp) {
    for (size_t i = stamp + 1; i < row->count; i++) {
        Slice cell = row_cell(row, i);
        Slice before = row_cell(row, i - 1);
        if (cell.length == STATUS_BYTES && slice_count_digits(cell) == STATUS_BYTES &&
            (log_fields_is_in(row, i - 1, '"') || slice_skip(&before, "http/"))) {
            return i;
        }
    }
    return row->count;
}

// A logger's time has no brackets, and begins the line. Gives the row's count if there is none.
static size_t find_bare_stamp(const Row *row) {
    enum { MOST_FIELDS_BEFORE = 3 };
    for (size_t i = 0; i < row->count && i <= MOST_FIELDS_BEFORE; i++) {
        if (date_begins_as_in_logs(row_cell(row, i)) && !log_fields_is_in(row, i, '[')) {
            return i;
        }
    }
    return row->count;
}

// The last field, unless that is the unit of the one before.
static size_t last_value(const Row *row) {
    return row->count - 1 - (row->count > 1 && log_fields_is_unit(row_cell(row, row->count - 1)));
}

// A table's title may have a bracketed date too, but no status and no number after it.
bool access_log_recognize(const Row *row, const TraceOptions *options) {
    if (options->columns[ROLE_START].length > 0 || options->columns[ROLE_END].length > 0) {
        return false;
    }
    size_t stamp = find_stamp(row, 0);
    if (stamp == row->count) {
        return find_status(row, find_bare_stamp(row)) < row->count;
    }
    Slice last = row_cell(row, last_value(row));
    slice_skip_byte(&last, '(');
    return stamp + 1 < row->count &&
           (find_status(row, stamp) < row->count || ascii_is_digit(slice_first(last)));
}

bool access_log_init_layout(Layout *layout, const Row *row, const TraceOptions *options,
                            Problem *problem) {
    *layout = (Layout){.format = format_general(SYNTAX_ACCESS_LOG),
                       .separator = ' ',
                       .duration = column_at(0, slice_of("last field")),
                       .has_bare_time = find_stamp(row, 0) == row->count};
    *(options->stamp == STAMP_END ? &layout->end : &layout->start) =
        column_at(0, slice_of(layout->has_bare_time ? "time" : "bracketed time"));
    Slice given = options->columns[ROLE_DURATION];
    if (given.length > 0 &&
        !layout_column_by_position(&layout->duration, given, "durationColumn", problem)) {
        return false;
    }
    layout->duration.unit = options->duration_unit;
    return layout_filter_by_position(layout, options, problem);
}

static bool is_named(const Row *row, size_t index) {
    Slice cell = row_cell(row, index);
    return ascii_is_letter(slice_first(cell)) && memchr(cell.text, '=', cell.length) &&
           !log_fields_is_in(row, index, '"');
}

static int shown_length(Slice cell) {
    return cell.length < SHOWN_BYTES ? (int)cell.length : SHOWN_BYTES;
}

bool access_log_check_named_numbers(const Row *row, const TraceOptions *options, Problem *problem) {
    assert(row->count > 0);
    size_t last = row->count - 1;
    Slice ending = row_cell(row, last);
    if (options->columns[ROLE_DURATION].length > 0 || !is_named(row, last) ||
        !number_is_quantity(log_fields_unwrapped(ending))) {
        return true;
    }
    size_t other = last;
    for (size_t i = last; i > 0 && is_named(row, i - 1); i--) {
        other = number_is_quantity(log_fields_unwrapped(row_cell(row, i - 1))) ? i - 1 : other;
    }
    Slice cell = row_cell(row, other);
    if (other == last) {
        return true;
    }
    return problem_set(problem, PROBLEM_INVALID, "durationColumn",
                       "Line %" PRIu64
                       " ends in several named numbers, from column %zu (%.*s) to column %zu "
                       "(%.*s). Pass the position of the request's duration as {{durationColumn}}.",
                       row->line, other + 1, shown_length(cell), cell.text, last + 1,
                       shown_length(ending), ending.text);
}

static bool is_bare_integer(const Row *row, size_t index) {
    Slice cell = row_cell(row, index);
    Decimal number;
    return !log_fields_is_in(row, index, '"') && !log_fields_is_in(row, index, '=') &&
           number_parse(cell, &number) && number.mark == MARK_NONE;
}

bool access_log_may_end_in_sizes(const Row *row) {
    size_t count = row->count;
    return count > 2 && log_fields_is_in(row, count - 3, '"') && is_bare_integer(row, count - 2) &&
           is_bare_integer(row, count - 1);
}

bool access_log_may_end_in_size(const Layout *layout, const Row *row) {
    return layout->duration.index == layout->outcome.index + 1 &&
           layout->duration.index + 1 == row->count && is_bare_integer(row, layout->duration.index);
}

bool access_log_check_options(const Row *row, const TraceOptions *options, Problem *problem) {
    bool names_start = options->columns[ROLE_START].length > 0;
    if ((!names_start && options->columns[ROLE_END].length == 0) ||
        find_status(row, find_stamp(row, 0)) == row->count) {
        return true;
    }
    return problem_invalid_option(
        problem, names_start ? "startColumn" : "endColumn",
        "is for tables, but line %" PRIu64
        " is from an access log, whose time is the one in brackets. Pass {{stamp=%s}} instead.",
        row->line, names_start ? "START" : "END");
}

// The standard formats end in the reply's size, or in a header, and have no duration at all.
static bool ends_in_duration(const Layout *layout, const Row *row, size_t status) {
    size_t last = layout->duration.index;
    Slice cell = row_cell(row, last);
    bool is_size = last == status + 1 && last + 1 == row->count && !layout->has_bare_time &&
                   !memchr(cell.text, '.', cell.length) &&
                   !(cell.length > 0 && ascii_is_letter(cell.text[cell.length - 1]));
    return last != status && !is_size && number_is_quantity(cell);
}

static bool explain_no_duration(const Row *row, Problem *problem) {
    Slice cell = row_cell(row, row->count - 1);
    return problem_set(problem, PROBLEM_INVALID, "durationColumn",
                       "Line %" PRIu64
                       ", column %zu: the last field, \"%.*s\", does not look like a duration. The "
                       "common and combined log formats have none: add %%D (Tomcat, Apache) or "
                       "$request_time (nginx) at the end. If the log has one, pass its position as "
                       "{{durationColumn}}. If only some lines lack it, pass {{skipBadRows=true}}.",
                       row->line, row->count, shown_length(cell), cell.text);
}

static bool explain_stamp_count(const Layout *layout, const Row *row, bool has_several,
                                Problem *problem) {
    problem_set(problem, PROBLEM_INVALID, "skipBadRows", "Line %" PRIu64 " has %s %s.", row->line,
                has_several ? "more than one" : "no", layout_stamp(layout)->name);
    return problem_append_hint(problem, SKIP_HINT("lines"));
}

// Without a status after it, a request is the first field that is a path, or has one.
static size_t find_request(const Row *row, size_t stamp, size_t status) {
    if (status < row->count) {
        return status - (log_fields_is_in(row, status - 1, '"') ? 1 : 2);
    }
    size_t index = stamp + 1;
    while (index < row->count && slice_first(row_cell(row, index)) != '/' &&
           !(log_fields_is_in(row, index, '"') && slice_contains(row_cell(row, index), " /"))) {
        index++;
    }
    return index;
}

static bool explain_no_request(const Row *row, Problem *problem) {
    problem_set(problem, PROBLEM_INVALID, "skipBadRows",
                "Line %" PRIu64 " has no request and status, as the lines before it have.",
                row->line);
    return problem_append_hint(problem, SKIP_HINT("lines"));
}

bool access_log_locate(Layout *layout, Row *row, const TraceOptions *options, Problem *problem) {
    assert(layout->format->syntax == SYNTAX_ACCESS_LOG && row->count > 0);
    size_t stamp = layout->has_bare_time ? find_bare_stamp(row) : find_stamp(row, 0);
    if (stamp == row->count || find_stamp(row, stamp + 1) < row->count) {
        return problem ? explain_stamp_count(layout, row, stamp < row->count, problem) : false;
    }
    size_t status = find_status(row, stamp);
    if (layout->has_bare_time && status == row->count) { // a logger writes other messages too
        return problem ? explain_no_request(row, problem) : false;
    }
    layout_stamp(layout)->index = stamp;
    layout->outcome.present = layout->endpoint.present = true;
    layout->outcome.index = status;
    layout->endpoint.index = find_request(row, stamp, status);
    bool takes_last = options->columns[ROLE_DURATION].length == 0;
    if (takes_last) {
        layout->duration.index = last_value(row);
    }
    layout_join_fields(layout, row, options);
    if (takes_last && !ends_in_duration(layout, row, status)) {
        return problem ? explain_no_duration(row, problem) : false;
    }
    return true;
}

bool access_log_explain_missing_option(const Layout *layout, const Row *row, bool needs_unit,
                                       Problem *problem) {
    problem_set(problem, PROBLEM_INVALID, needs_unit ? "durationUnit" : "stamp",
                "Line %" PRIu64
                ", column %zu: an access log does not say %s. It depends on the server.",
                row->line, (needs_unit ? layout->duration.index : layout->start.index) + 1,
                needs_unit ? "which unit this duration has"
                           : "whether a request starts or ends at this time");
    problem_append_choice(problem, "nginx with $request_time", "{{durationUnit=s&stamp=END}}");
    problem_append_choice(problem, "Apache with %D", "{{durationUnit=us&stamp=START}}");
    problem_append_choice(problem, "Tomcat 10 or later with %D", "{{durationUnit=us&stamp=END}}");
    problem_append_choice(problem, "Tomcat 9 or earlier with %D", "{{durationUnit=ms&stamp=END}}");
    problem_append_choice(problem, "Tomcat 10 or later with %{begin:...}t and %D",
                          "{{durationUnit=us&stamp=START}}");
    return problem_append_choice(problem, "Tomcat 10.1.47 to 10.1.50 or 11.0.12 to 11.0.16 with %D",
                                 "{{durationUnit=us&stamp=START}}");
}
