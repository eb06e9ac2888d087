#include "api/trace/values/column.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include "api/base/clock.h"
#include "api/base/phrases.h"
#include "api/trace/values/column_name.h"

enum { LABEL_SIZE = COLUMN_NAME_SIZE + 40, SHOWN_BYTES = 60, MAX_POSITION_DIGITS = 6 };
enum { SIX_DIGIT_SECONDS = 10000 }; // the steps of a Unix time that is rounded to six digits

static const struct {
    const char *option;
    bool is_skippable;
    const char *text; // a template that continues the sentence after the cell
    const char *hint; // or NULL
} CELL_ERRORS[] = {
    [CELL_EMPTY] = {.option = "skipBadRows",
                    .is_skippable = true,
                    .text = "is empty.",
                    .hint = SKIP_HINT("rows")},
    [CELL_NOT_A_TIME] =
        {.option = "skipBadRows",
         .is_skippable = true,
         .text = "is neither a number nor a date and time like 2024-03-01 10:00:00.250.",
         .hint = SKIP_HINT("rows")},
    [CELL_UNKNOWN_DATE] = {.option = "timeFormat",
                           .is_skippable = true,
                           .text =
                               "is not a date and time like 2024-03-01 10:00:00.250+01:00. If the "
                               "date is in a column of its own, join the two. Otherwise pass "
                               "{{timeFormat}}, in strptime's terms" PHRASE_ESCAPE_PERCENT_CLAUSE
                               "."},
    [CELL_NOT_IN_FORMAT] = {.option = "timeFormat",
                            .is_skippable = true,
                            .text = "is not a date in the given {{timeFormat}}. Correct either of "
                                    "them, or pass {{skipBadRows=true}}."},
    [CELL_YEAR_LAST] =
        {.option = "timeFormat",
         .text = "may have its day or its month first. Pass {{timeFormat}}, such as %%d/%%m/%%Y "
                 "%%H:%%M:%%S or %%m/%%d/%%Y %%H:%%M:%%S" PHRASE_ESCAPE_PERCENT_CLAUSE "."},
    [CELL_NO_TIME_UNIT] =
        {.option = "timeUnit",
         .text = "has no unit, and is no Unix time. Pass {{timeUnit}}: ns, us, ms or s."},
    [CELL_OUT_OF_RANGE] = {.option = "skipBadRows",
                           .is_skippable = true,
                           .text =
                               "is more than 285 years from 1970. If its unit was misread, pass "
                               "{{timeUnit}}. Otherwise correct it, or pass {{skipBadRows=true}}."},
    [CELL_FAR_FROM_OTHERS] =
        {.option = "skipBadRows",
         .is_skippable = true,
         .text = "is more than ten years from the time of the first task. If their unit was "
                 "misread, pass {{timeUnit}}. Otherwise correct the wrong one; if it is this one, "
                 "{{skipBadRows=true}} leaves it out."},
    [CELL_NOT_A_DURATION] = {.option = "skipBadRows",
                             .is_skippable = true,
                             .text = "is not a duration like 12.5, 219ms or 1m 23s.",
                             .hint = SKIP_HINT("rows")},
    [CELL_NO_DURATION_UNIT] = {.option = "durationUnit",
                               .text = "has no unit, and the column's name gives none. Pass "
                                       "{{durationUnit}}: ns, us, ms or s."},
    [CELL_THOUSANDS] = {.text = "has thousands separators that cannot be read. Save the file with "
                                "plain numbers, like 1234.5."},
    [CELL_NEGATIVE] = {.option = "skipBadRows",
                       .is_skippable = true,
                       .text = "makes the task end before it starts.",
                       .hint = SKIP_HINT("rows")},
    [CELL_TOTAL] =
        {.option = "skipBadRows",
         .is_skippable = true,
         .text =
             "is the total of the rows above it. Remove the row, or pass {{skipBadRows=true}}."},
    [CELL_TOO_LONG] = {.option = "skipBadRows",
                       .is_skippable = true,
                       .text = "makes the task longer than 30 days, which is the limit. If a unit "
                               "was misread, pass {{durationUnit}} or {{timeUnit}}. Otherwise "
                               "correct it, or pass {{skipBadRows=true}}."},
};

Column column_at(size_t index, Slice name) {
    Column column = {.present = true, .index = index};
    snprintf(column.name, sizeof column.name, "%.*s", (int)name.length, name.text);
    return column;
}

bool column_parse_position(Slice text, size_t *index) {
    size_t position = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!ascii_is_digit(text.text[i]) || i == MAX_POSITION_DIGITS) {
            return false;
        }
        position = position * 10 + (size_t)(text.text[i] - '0');
    }
    *index = position - 1;
    return position > 0;
}

Column column_find_by_name(const Row *row, Slice name) {
    for (size_t i = 0; i < row->count && i < MAX_ROW_CELLS; i++) {
        if (row_cell(row, i).length > 0 && column_name_equals(row_cell(row, i), name)) {
            return column_at(i, row_cell(row, i));
        }
    }
    return (Column){0};
}

Column column_find(const Row *row, Slice given) {
    size_t index;
    if (column_parse_position(given, &index)) {
        return index < row->count ? column_at(index, row_cell(row, index)) : (Column){0};
    }
    for (size_t i = 0; i < row->count && i < MAX_ROW_CELLS; i++) {
        if (slice_equals(row_cell(row, i), given)) {
            return column_at(i, given);
        }
    }
    return column_find_by_name(row, given);
}

static size_t find_name(const Row *names, Slice name) {
    size_t index = 0;
    while (index < names->count && !column_name_equals(row_cell(names, index), name)) {
        index++;
    }
    return index < names->count ? index : MAX_ROW_CELLS;
}

bool column_follow(Column *column, const Row *names) {
    Slice name = slice_of(column->name);
    if (!column->present || slice_equals(row_cell(names, column->index), name)) {
        return column->present;
    }
    for (size_t i = 0; i < names->count; i++) {
        if (slice_equals(row_cell(names, i), name)) {
            column->index = i;
            return true;
        }
    }
    column->index = find_name(names, name);
    return column->index < MAX_ROW_CELLS;
}

Slice record_value(const Record *record, const char *name) {
    return row_cell(&record->values, find_name(&record->names, slice_of(name)));
}

static void note_mark(Column *column, const Decimal *number, uint64_t line) {
    MarkUse *use = &column->marks[number->mark];
    if (!number->may_be_group) {
        use->is_certain = true;
    } else if (use->ambiguous_line == 0) {
        use->ambiguous_line = line;
        use->ambiguous = *number;
    }
}

// As in 1,234.5, 1.234.567 or 1 234. Skipping these would drop just the longest tasks.
static bool has_thousands(Slice cell) {
    static const char *const SEPARATORS[] = {",", ".", " ", "'", "\u00a0", "\u202f"};
    size_t digits = slice_count_digits(cell);
    for (size_t i = 0; digits >= 1 && digits <= 3 && i < COUNT_OF(SEPARATORS); i++) {
        Slice rest = slice_after(cell, digits);
        if (slice_skip(&rest, SEPARATORS[i]) && slice_count_digits(rest) >= 3) {
            rest = slice_after(rest, 3);
            return rest.length == 0 || slice_skip(&rest, SEPARATORS[i]) ||
                   slice_skip_byte(&rest, '.') || slice_skip_byte(&rest, ',');
        }
    }
    return false;
}

// Takes the separators out of a cell that can be read in no other way. One like 1,234 qualifies
// once an earlier cell has shown what its mark means.
static Slice ungrouped(Column *column, Slice cell, uint64_t line, char copy[MAX_GROUPED_BYTES]) {
    Slice plain = cell;
    Mark separator;
    if (!number_ungroup(&plain, copy, &separator)) {
        return cell;
    }
    MarkUse *use = &column->marks[separator];
    if (separator != MARK_NONE && use->group_line == 0) {
        if (number_is_quantity(cell) || !number_is_quantity(plain)) {
            return cell;
        }
        use->group_line = line;
    }
    return plain;
}

// Most cells are such numbers, and need no copy.
static inline bool parse_plain(const Column *column, Slice cell, Decimal *number) {
    return number_parse(cell, number) &&
           (!number->may_be_group || column->marks[number->mark].group_line == 0);
}

static CellError read_numeric_time(Column *column, const Decimal *number, int64_t *micros) {
    Unit unit = column->unit != UNIT_NONE ? column->unit : number_epoch_unit(number);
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
    *micros = number_to_micros(number, unit);
    column->unit_used = unit;
    bool is_rounded = number->scientific && number_epoch_unit(number) == unit &&
                      *micros % (SIX_DIGIT_SECONDS * MICROS_PER_SECOND) == 0;
    *(is_rounded ? &column->has_rounded_times : &column->has_exact_times) = true;
    return CELL_OK;
}

// Many logs count whole seconds, so a busy one has the same date on line after line.
static bool parse_date(LastDate *last, Slice cell, int64_t *micros) {
    if (slice_equals(cell, (Slice){last->text, last->length})) {
        *micros = last->micros;
        return true;
    }
    if (!date_parse(cell, micros)) {
        return false;
    }
    if (cell.length <= sizeof last->text) {
        memcpy(last->text, cell.text, cell.length);
        last->length = cell.length;
        last->micros = *micros;
    }
    return true;
}

static CellError read_any_time(Column *column, Slice cell, uint64_t line, int64_t *micros) {
    Decimal number;
    if (date_may_match(cell) && (parse_date(&column->last_date, cell, micros) ||
                                 date_parse_year_last(cell, column->day_order, micros))) {
        column->has_absolute_times = true;
        return CELL_OK;
    }
    char copy[MAX_GROUPED_BYTES];
    if (parse_plain(column, cell, &number) ||
        number_parse(cell = ungrouped(column, cell, line, copy), &number)) {
        note_mark(column, &number, line);
        return read_numeric_time(column, &number, micros);
    }
    bool has_clock = memchr(cell.text, ':', cell.length);
    if (!has_clock && number_parse_duration(cell, micros, &number)) {
        note_mark(column, &number, line);
        return CELL_OK;
    }
    bool may_be_date = has_clock || date_is_year_last(cell) ||
                       (ascii_is_digit(cell.text[0]) && cell.length > strlen("2024-03-01"));
    if (may_be_date && !column->has_absolute_times && !column->has_exact_times) {
        return date_is_year_last(cell) ? CELL_YEAR_LAST : CELL_UNKNOWN_DATE;
    }
    return has_thousands(cell) ? CELL_THOUSANDS : CELL_NOT_A_TIME;
}

CellError column_read_time(Column *column, const Row *row, const TraceOptions *options,
                           int64_t *micros) {
    Slice cell = row_cell(row, column->index);
    CellError error = CELL_EMPTY;
    if (cell.length > 0 && options->has_time_format) {
        bool fits = date_parse_formatted(cell, &options->time_format, micros);
        error = fits ? CELL_OK : CELL_NOT_IN_FORMAT;
    } else if (cell.length > 0) {
        error = read_any_time(column, cell, row->line, micros);
    }
    if (error == CELL_OK && (*micros > MAX_TIME_MICROS || *micros < -MAX_TIME_MICROS)) {
        return CELL_OUT_OF_RANGE;
    }
    return error;
}

CellError column_read_duration(Column *column, const Row *row, int64_t *micros) {
    Slice cell = row_cell(row, column->index);
    Decimal number;
    char copy[MAX_GROUPED_BYTES];
    if (parse_plain(column, cell, &number) ||
        number_parse(cell = ungrouped(column, cell, row->line, copy), &number)) {
        if (column->unit == UNIT_NONE && number.digits != 0) {
            return CELL_NO_DURATION_UNIT;
        }
        *micros = number_to_micros(&number, column->unit);
        column->unit_used = column->unit;
    } else if (!number_parse_duration(cell, micros, &number)) {
        return cell.length == 0      ? CELL_EMPTY
               : has_thousands(cell) ? CELL_THOUSANDS
                                     : CELL_NOT_A_DURATION;
    }
    note_mark(column, &number, row->line);
    return CELL_OK;
}

bool column_error_is_skippable(CellError error) {
    assert(error != CELL_OK);
    return CELL_ERRORS[error].is_skippable;
}

static const char *label_of(const Column *column, char label[LABEL_SIZE]) {
    if (column->is_field) {
        snprintf(label, LABEL_SIZE, "field %s", column->name);
        return label;
    }
    snprintf(label, LABEL_SIZE, *column->name ? "column %zu (%s)" : "column %zu%s",
             column->index + 1, column->name);
    return label;
}

bool column_explain(const Column *column, const Row *row, CellError error, Problem *problem) {
    assert(error != CELL_OK);
    char label[LABEL_SIZE];
    Slice cell = row_cell(row, column->index);
    bool is_cut = cell.length > SHOWN_BYTES;
    problem_set(problem, PROBLEM_INVALID, CELL_ERRORS[error].option,
                "Line %" PRIu64 ", %s: \"%.*s%s\" ", row->line, label_of(column, label),
                is_cut ? SHOWN_BYTES : (int)cell.length, cell.text, is_cut ? "..." : "");
    problem_append_template(problem, CELL_ERRORS[error].text);
    if (CELL_ERRORS[error].hint) {
        problem_append_hint(problem, CELL_ERRORS[error].hint);
    }
    return false;
}

// A point is a decimal mark unless the file looks like one where it separates thousands.
static Mark ambiguous_mark(const MarkUse *marks, char delimiter) {
    if (marks[MARK_COMMA].ambiguous_line > 0 && !marks[MARK_COMMA].is_certain) {
        return MARK_COMMA;
    }
    bool may_group = marks[MARK_COMMA].is_certain || marks[MARK_POINT].group_line > 0 ||
                     (delimiter == ';' && marks[MARK_NONE].is_certain);
    return may_group && marks[MARK_POINT].ambiguous_line > 0 && !marks[MARK_POINT].is_certain
               ? MARK_POINT
               : MARK_NONE;
}

bool column_check_numbers(const Column *column, char delimiter, Problem *problem) {
    char label[LABEL_SIZE];
    if (column->has_rounded_times && !column->has_exact_times) {
        return problem_set(
            problem, PROBLEM_INVALID, NULL,
            "Every time in %s is rounded to six digits, like 1.70929E+12, as a spreadsheet saves "
            "them. Send the original file, or format the column as a whole number.",
            label_of(column, label));
    }
    for (Mark mark = MARK_POINT; mark < MARK_COUNT; mark++) {
        const MarkUse *use = &column->marks[mark];
        if (use->group_line > 0 && use->is_certain) {
            return problem_set(
                problem, PROBLEM_INVALID, NULL,
                "Line %" PRIu64 ", %s: the %s separates thousands, but in other rows it "
                "marks decimals. Save the file with plain numbers, like 1234.5.",
                use->group_line, label_of(column, label), mark == MARK_COMMA ? "comma" : "point");
        }
    }
    Mark mark = ambiguous_mark(column->marks, delimiter);
    if (mark == MARK_NONE) {
        return true;
    }
    uint64_t digits = column->marks[mark].ambiguous.digits;
    return problem_set(problem, PROBLEM_INVALID, NULL,
                       "Line %" PRIu64 ", %s: the %s in \"%" PRIu64 "%s%03" PRIu64
                       "\" may mark decimals or thousands, and %s row shows which. Save the "
                       "file with commas between cells and plain numbers, like 1234.5.",
                       column->marks[mark].ambiguous_line, label_of(column, label),
                       mark == MARK_COMMA ? "comma" : "point", digits / 1000,
                       mark == MARK_COMMA ? "," : ".", digits % 1000,
                       column->marks[mark].group_line > 0 ? "only a later" : "no other");
}
