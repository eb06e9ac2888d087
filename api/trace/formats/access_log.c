#include "api/trace/formats/access_log.h"

#include <assert.h>
#include <inttypes.h>

enum { STATUS_BYTES = 3, SHOWN_BYTES = 40 };

static bool follows(const Row *row, size_t index, char opener) {
    Slice cell = row_cell(row, index);
    return cell.length > 0 && cell.text > row->text && cell.text[-1] == opener;
}

static bool begins_like_stamp(Slice text) {
    return date_may_match(text) && text.text[4] != '.'; // or it would take [10.1.200.30] too
}

// The first at or after `index`, or else the row's count.
static size_t find_stamp(const Row *row, size_t index) {
    while (index < row->count &&
           !(follows(row, index, '[') && begins_like_stamp(row_cell(row, index)))) {
        index++;
    }
    return index;
}

bool access_log_has_joined_lines(Slice line) {
    size_t stamps = 0;
    for (size_t at = 0; at < line.length; at++) {
        stamps += line.text[at] == '[' && begins_like_stamp(slice_after(line, at + 1));
    }
    return stamps > 1;
}

// The status is the three digits that come after the request.
static size_t find_status(const Row *row, size_t stamp) {
    for (size_t i = stamp + 1; i < row->count; i++) {
        Slice cell = row_cell(row, i);
        Slice before = row_cell(row, i - 1);
        if (cell.length == STATUS_BYTES && slice_count_digits(cell) == STATUS_BYTES &&
            (follows(row, i - 1, '"') || slice_skip(&before, "http/"))) {
            return i;
        }
    }
    return row->count;
}

// A table's title may have a bracketed date too, but no status and no number after it.
bool access_log_recognize(const Row *row, const TraceOptions *options) {
    size_t stamp = find_stamp(row, 0);
    return options->columns[ROLE_START].length == 0 && options->columns[ROLE_END].length == 0 &&
           stamp + 1 < row->count &&
           (find_status(row, stamp) < row->count ||
            ascii_is_digit(slice_first(row_cell(row, row->count - 1))));
}

static bool column_from_position(Column *column, Slice given, const char *option,
                                 Problem *problem) {
    *column = column_at(0, slice_of(""));
    if (!column_parse_position(given, &column->index)) {
        return problem_invalid_option(
            problem, option,
            "must give a position from 1, since an access log's fields have no names. A field in "
            "quotes or brackets counts as one.");
    }
    return true;
}

bool access_log_init_layout(Layout *layout, const TraceOptions *options, Problem *problem) {
    *layout = (Layout){.format = FORMAT_ACCESS_LOG,
                       .tokenizer = format_get(FORMAT_ACCESS_LOG)->tokenizer,
                       .duration = column_at(0, slice_of("last field"))};
    *(options->stamp == STAMP_END ? &layout->end : &layout->start) =
        column_at(0, slice_of("bracketed time"));
    Slice given = options->columns[ROLE_DURATION];
    if (given.length > 0 &&
        !column_from_position(&layout->duration, given, "durationColumn", problem)) {
        return false;
    }
    layout->duration.unit = options->duration_unit;
    if (options->where_column.length == 0 || *options->where_endpoint) {
        return true;
    }
    return column_from_position(&layout->filter, options->where_column, "where", problem);
}

// The value of a field like rt=0.012, urt="0.012" or Spring's "(12 ms)", or else the whole field.
static Slice unwrapped(Slice cell) {
    size_t equals = ascii_is_letter(slice_first(cell)) ? slice_find(cell, 0, '=') : cell.length;
    if (equals < cell.length) {
        cell = slice_after(cell, equals + 1);
    } else if (!slice_skip_byte(&cell, '(')) {
        return cell;
    }
    if (slice_skip_byte(&cell, '"') && cell.length > 0) {
        cell.length--;
    }
    return cell;
}

static void unwrap_number(Row *row, size_t index) {
    Slice cell = row_cell(row, index);
    Slice value = unwrapped(cell);
    if (value.length < cell.length) {
        row->cells[index].offset = (uint32_t)(value.text - row->text);
        row->cells[index].length = (uint32_t)value.length;
    }
}

static bool is_named(const Row *row, size_t index) {
    Slice cell = row_cell(row, index);
    return ascii_is_letter(slice_first(cell)) && memchr(cell.text, '=', cell.length) &&
           !follows(row, index, '"');
}

static int shown_length(Slice cell) {
    return cell.length < SHOWN_BYTES ? (int)cell.length : SHOWN_BYTES;
}

bool access_log_check_named_numbers(const Row *row, const TraceOptions *options, Problem *problem) {
    assert(row->count > 0);
    size_t last = row->count - 1;
    Slice ending = row_cell(row, last);
    if (options->columns[ROLE_DURATION].length > 0 || !is_named(row, last) ||
        !number_is_quantity(unwrapped(ending))) {
        return true;
    }
    size_t other = last;
    for (size_t i = last; i > 0 && is_named(row, i - 1); i--) {
        other = number_is_quantity(unwrapped(row_cell(row, i - 1))) ? i - 1 : other;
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
    return !follows(row, index, '"') && !follows(row, index, '=') && number_parse(cell, &number) &&
           number.mark == MARK_NONE;
}

bool access_log_may_end_in_sizes(const Row *row) {
    size_t count = row->count;
    return count > 2 && follows(row, count - 3, '"') && is_bare_integer(row, count - 2) &&
           is_bare_integer(row, count - 1);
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
static bool ends_in_duration(const Row *row, size_t status) {
    size_t last = row->count - 1;
    Slice cell = row_cell(row, last);
    bool is_size = last == status + 1 && !memchr(cell.text, '.', cell.length) &&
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

static bool explain_stamp_count(const Row *row, bool has_several, Problem *problem) {
    problem_set(problem, PROBLEM_INVALID, "skipBadRows", "Line %" PRIu64 " has %s bracketed time.",
                row->line, has_several ? "more than one" : "no");
    return problem_append_hint(problem, SKIP_HINT("lines"));
}

bool access_log_locate(Layout *layout, Row *row, const TraceOptions *options, Problem *problem) {
    assert(layout->format == FORMAT_ACCESS_LOG && row->count > 0);
    size_t stamp = find_stamp(row, 0);
    if (stamp == row->count || find_stamp(row, stamp + 1) < row->count) {
        return problem ? explain_stamp_count(row, stamp < row->count, problem) : false;
    }
    size_t status = find_status(row, stamp);
    layout_stamp(layout)->index = stamp;
    layout->outcome.present = status < row->count;
    layout->outcome.index = status;
    layout->endpoint.present = status < row->count;
    layout->endpoint.index = status - (follows(row, status - 1, '"') ? 1 : 2);
    bool takes_last = options->columns[ROLE_DURATION].length == 0;
    if (takes_last) {
        layout->duration.index = row->count - 1;
    }
    unwrap_number(row, layout->duration.index);
    if (takes_last && !ends_in_duration(row, status)) {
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
    return problem_append_choice(problem, "Tomcat 10 or later with %{begin:...}t and %D",
                                 "{{durationUnit=us&stamp=START}}");
}
