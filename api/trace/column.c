#include "api/trace/column.h"

#include <inttypes.h>
#include <stdio.h>

#include "api/base/clock.h"
#include "api/trace/headings.h"

enum { LABEL_SIZE = COLUMN_NAME_SIZE + 40, SHOWN_BYTES = 60, MAX_POSITION_DIGITS = 6 };
enum { SIX_DIGIT_SECONDS = 10000 }; // the steps of a Unix time that is rounded to six digits

static const struct {
    const char *option;
    bool is_local;
    const char *text; // reads on from the cell
} FAULTS[] = {
    [CELL_EMPTY] = {"skipBadRows", true, "is empty. " SKIP_IT},
    [CELL_NOT_A_TIME] =
        {"skipBadRows", true,
         "is neither a number nor a date and time like 2024-03-01 10:00:00.250. " SKIP_IT},
    [CELL_UNKNOWN_DATE] = {"timeFormat", true,
                           "is not a date and time like 2024-03-01 10:00:00.250+01:00. If the "
                           "date is in a column of its own, join the two. Otherwise pass "
                           "timeFormat, in strptime's terms; in a URL, write each % as %25."},
    [CELL_NOT_IN_FORMAT] = {"timeFormat", true,
                            "is not a date in the given timeFormat. Correct either of them, or "
                            "pass skipBadRows=true."},
    [CELL_YEAR_LAST] = {"timeFormat", false,
                        "may have its day or its month first. Pass timeFormat, such as %d/%m/%Y "
                        "%H:%M:%S or %m/%d/%Y %H:%M:%S; in a URL, write each % as %25."},
    [CELL_NO_TIME_UNIT] = {"timeUnit", false,
                           "has no unit, and is no Unix time. Pass timeUnit: ns, us, ms or s."},
    [CELL_OUT_OF_RANGE] = {"skipBadRows", true,
                           "is more than 285 years from 1970. If its unit was misread, pass "
                           "timeUnit. Otherwise correct it, or pass skipBadRows=true."},
    [CELL_FAR_FROM_OTHERS] = {"skipBadRows", true,
                              "is more than ten years from the time of the first task. If their "
                              "unit was misread, pass timeUnit. Otherwise correct the wrong one; "
                              "if it is this one, skipBadRows=true leaves it out."},
    [CELL_NOT_A_DURATION] = {"skipBadRows", true,
                             "is not a duration like 12.5, 219ms or 1m 23s. " SKIP_IT},
    [CELL_NO_DURATION_UNIT] = {"durationUnit", false,
                               "has no unit, and the column's name gives none. Pass "
                               "durationUnit: ns, us, ms or s."},
    [CELL_THOUSANDS] = {NULL, false,
                        "has thousands separators. Save the file with plain numbers, like 1234.5."},
    [CELL_NEGATIVE] = {"skipBadRows", true, "makes the task end before it starts. " SKIP_IT},
    [CELL_TOTAL] = {"skipBadRows", true,
                    "is the total of the rows above it. Remove the row, or pass skipBadRows=true."},
    [CELL_TOO_LONG] = {"skipBadRows", true,
                       "makes the task longer than 30 days, which is the limit. If a unit was "
                       "misread, pass durationUnit or timeUnit. Otherwise correct it, or pass "
                       "skipBadRows=true."},
};

Column column_at(size_t index, Slice name) {
    Column column = {.present = true, .index = index};
    snprintf(column.name, sizeof column.name, "%.*s", (int)name.length, name.text);
    return column;
}

bool read_position(Slice text, size_t *index) {
    size_t position = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.text[i]) || i == MAX_POSITION_DIGITS) {
            return false;
        }
        position = position * 10 + (size_t)(text.text[i] - '0');
    }
    *index = position - 1;
    return position > 0;
}

Column column_named(const Row *row, Slice name) {
    for (size_t i = 0; i < row->count && i < MAX_ROW_CELLS; i++) {
        if (row_cell(row, i).length > 0 && same_name(row_cell(row, i), name)) {
            return column_at(i, row_cell(row, i));
        }
    }
    return (Column){0};
}

Column column_given(const Row *row, Slice given) {
    size_t index;
    if (read_position(given, &index)) {
        return index < row->count ? column_at(index, row_cell(row, index)) : (Column){0};
    }
    for (size_t i = 0; i < row->count && i < MAX_ROW_CELLS; i++) {
        if (slice_equals(row_cell(row, i), given)) {
            return column_at(i, given);
        }
    }
    return column_named(row, given);
}

static void note_mark(Column *column, const Decimal *number, uint64_t line) {
    MarkUse *use = &column->marks[number->mark];
    if (!number->may_be_group) {
        use->is_sure = true;
    } else if (use->doubt_line == 0) {
        use->doubt_line = line;
        use->doubt = *number;
    }
}

// As in 1,234.5, 1.234.567 or 1 234. Skipping these would drop just the longest tasks.
static bool has_thousands(Slice cell) {
    static const char *const SEPARATORS[] = {",", ".", " ", "'", "\u00a0", "\u202f"};
    size_t digits = count_digits(cell);
    for (size_t i = 0; digits >= 1 && digits <= 3 && i < COUNT_OF(SEPARATORS); i++) {
        Slice rest = slice_after(cell, digits);
        if (slice_skip(&rest, SEPARATORS[i]) && count_digits(rest) >= 3) {
            rest = slice_after(rest, 3);
            return rest.length == 0 || slice_skip(&rest, SEPARATORS[i]) ||
                   slice_skip_byte(&rest, '.') || slice_skip_byte(&rest, ',');
        }
    }
    return false;
}

static CellFault read_numeric_time(Column *column, const Decimal *number, int64_t *micros) {
    Unit unit = column->unit != UNIT_NONE ? column->unit : epoch_unit(number);
    if (column->unit == UNIT_NONE && unit != UNIT_NONE) {
        column->has_absolute_times = true;
    } else if (unit == UNIT_NONE) {
        if (column->has_absolute_times) {
            return CELL_FAR_FROM_OTHERS;
        }
        unit = column->usual_unit;
    }
    if (unit == UNIT_NONE) {
        return CELL_NO_TIME_UNIT;
    }
    *micros = decimal_micros(number, unit);
    column->unit_used = unit;
    bool is_rounded = number->scientific && epoch_unit(number) == unit &&
                      *micros % (SIX_DIGIT_SECONDS * MICROS_PER_SECOND) == 0;
    *(is_rounded ? &column->has_rounded_times : &column->has_exact_times) = true;
    return CELL_OK;
}

static CellFault read_any_time(Column *column, Slice cell, uint64_t line, int64_t *micros) {
    Decimal number;
    if (begins_like_date(cell) && parse_date(cell, micros)) {
        column->has_absolute_times = true;
        return CELL_OK;
    }
    if (parse_number(cell, &number)) {
        note_mark(column, &number, line);
        return read_numeric_time(column, &number, micros);
    }
    bool has_clock = memchr(cell.text, ':', cell.length);
    if (!has_clock && parse_spelled_duration(cell, micros, &number)) {
        note_mark(column, &number, line);
        return CELL_OK;
    }
    bool may_be_date = has_clock || is_year_last(cell) ||
                       (is_digit(cell.text[0]) && cell.length > strlen("2024-03-01"));
    if (may_be_date && !column->has_absolute_times && !column->has_exact_times) {
        return is_year_last(cell) ? CELL_YEAR_LAST : CELL_UNKNOWN_DATE;
    }
    return has_thousands(cell) ? CELL_THOUSANDS : CELL_NOT_A_TIME;
}

CellFault column_read_time(Column *column, const Row *row, const TraceOptions *options,
                           int64_t *micros) {
    Slice cell = row_cell(row, column->index);
    CellFault fault = CELL_EMPTY;
    if (cell.length > 0 && options->has_time_format) {
        bool fits = parse_formatted_date(cell, &options->time_format, micros);
        fault = fits ? CELL_OK : CELL_NOT_IN_FORMAT;
    } else if (cell.length > 0) {
        fault = read_any_time(column, cell, row->line, micros);
    }
    if (fault == CELL_OK && (*micros > MAX_TIME_MICROS || *micros < -MAX_TIME_MICROS)) {
        return CELL_OUT_OF_RANGE;
    }
    return fault;
}

CellFault column_read_duration(Column *column, const Row *row, int64_t *micros) {
    Slice cell = row_cell(row, column->index);
    Decimal number;
    if (parse_number(cell, &number)) {
        if (column->unit == UNIT_NONE && number.digits != 0) {
            return CELL_NO_DURATION_UNIT;
        }
        *micros = decimal_micros(&number, column->unit);
        column->unit_used = column->unit;
    } else if (!parse_spelled_duration(cell, micros, &number)) {
        return cell.length == 0      ? CELL_EMPTY
               : has_thousands(cell) ? CELL_THOUSANDS
                                     : CELL_NOT_A_DURATION;
    }
    note_mark(column, &number, row->line);
    return CELL_OK;
}

bool fault_is_local(CellFault fault) {
    return FAULTS[fault].is_local;
}

static const char *label_of(const Column *column, char label[LABEL_SIZE]) {
    snprintf(label, LABEL_SIZE, *column->name ? "column %zu (%s)" : "column %zu%s",
             column->index + 1, column->name);
    return label;
}

bool column_explain(const Column *column, const Row *row, CellFault fault, Problem *problem) {
    char label[LABEL_SIZE];
    Slice cell = row_cell(row, column->index);
    bool is_cut = cell.length > SHOWN_BYTES;
    return problem_set(problem, PROBLEM_INVALID, FAULTS[fault].option,
                       "Line %" PRIu64 ", %s: \"%.*s%s\" %s", row->line, label_of(column, label),
                       is_cut ? SHOWN_BYTES : (int)cell.length, cell.text, is_cut ? "..." : "",
                       FAULTS[fault].text);
}

// A point is a decimal mark unless the file looks like one where it separates thousands.
static Mark doubtful_mark(const MarkUse *marks, char delimiter) {
    if (marks[MARK_COMMA].doubt_line > 0 && !marks[MARK_COMMA].is_sure) {
        return MARK_COMMA;
    }
    bool may_group = marks[MARK_COMMA].is_sure || (delimiter == ';' && marks[MARK_NONE].is_sure);
    return may_group && marks[MARK_POINT].doubt_line > 0 && !marks[MARK_POINT].is_sure ? MARK_POINT
                                                                                       : MARK_NONE;
}

bool column_check_numbers(const Column *column, char delimiter, Problem *problem) {
    char label[LABEL_SIZE];
    if (column->has_rounded_times && !column->has_exact_times) {
        return problem_set(
            problem, PROBLEM_INVALID, NULL,
            "Every time in %s is rounded to six digits, like 1.70929E+12, as a spreadsheet "
            "saves them. Send the original file, or format the column as a whole number.",
            label_of(column, label));
    }
    Mark mark = doubtful_mark(column->marks, delimiter);
    uint64_t digits = column->marks[mark].doubt.digits;
    return mark == MARK_NONE ||
           problem_set(
               problem, PROBLEM_INVALID, NULL,
               "Line %" PRIu64 ", %s: the %s in \"%" PRIu64 "%s%03" PRIu64 "\" may mark decimals "
               "or thousands, and no other row shows which. Save the file with commas between "
               "cells and plain numbers, like 1234.5.",
               column->marks[mark].doubt_line, label_of(column, label),
               mark == MARK_COMMA ? "comma" : "point", digits / 1000,
               mark == MARK_COMMA ? "," : ".", digits % 1000);
}
