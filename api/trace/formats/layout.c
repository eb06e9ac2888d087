#include "api/trace/formats/layout.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

// The search for the columns of one row. Ready when zeroed but for the first two members.
typedef struct {
    const Row *row;
    const TraceOptions *options;
    const TraceFormat *format; // NULL for a table of no known format
    HeaderMatch match;
    Column columns[ROLE_COUNT];
    Column alternatives[ROLE_COUNT]; // a second column that is as likely
    Column redundant_end;            // these two are as in a Layout
    Column other_time;
} ColumnSearch;

enum { LIST_SIZE = 300 };

static const char *const ROLE_OPTIONS[] = {"startColumn", "endColumn", "durationColumn"};
static const char *const ROLE_WORDS[] = {"start", "end", "duration"};

static bool is_given(const ColumnSearch *search, Role role) {
    return search->options->columns[role].length > 0;
}

static void add_candidate(ColumnSearch *search, Role role, Column column) {
    for (Role other = 0; other < ROLE_COUNT; other++) {
        if (search->columns[other].present && search->columns[other].index == column.index) {
            return;
        }
    }
    if (!is_given(search, role) && !search->alternatives[role].present) {
        *(search->columns[role].present ? &search->alternatives[role] : &search->columns[role]) =
            column;
    }
}

static void add_candidates_by_name(ColumnSearch *search, bool fallback) {
    const Row *row = search->row;
    for (size_t i = 0; i < row->count && i < MAX_ROW_CELLS; i++) {
        ColumnName parsed = column_name_parse(row_cell(row, i));
        if (parsed.role != ROLE_NONE && parsed.is_fallback == fallback) {
            add_candidate(search, parsed.role, column_at(i, row_cell(row, i)));
        }
    }
}

static void add_known_candidates(ColumnSearch *search) {
    for (Role role = 0; search->format && role < ROLE_COUNT; role++) {
        if (search->format->columns[role]) {
            add_candidate(
                search, role,
                column_find_by_name(search->row, slice_of(search->format->columns[role])));
        }
    }
    if (!search->format) {
        add_candidates_by_name(search, false);
    }
    if (!search->columns[ROLE_START].present && !search->columns[ROLE_END].present) {
        add_candidates_by_name(search, true);
    }
}

// Names are consulted only for what the options leave open.
static size_t find_columns(ColumnSearch *search) {
    size_t given = 0;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (is_given(search, role)) {
            search->columns[role] = column_find(search->row, search->options->columns[role]);
            given++;
        }
    }
    if (given < 2) {
        add_known_candidates(search);
    }
    size_t found = 0;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        found += search->columns[role].present;
    }
    return found;
}

static const char *list_cells(const Row *row, char list[LIST_SIZE]) {
    size_t used = 0;
    list[0] = '\0';
    for (size_t i = 0; i < row->count && used < LIST_SIZE; i++) {
        Slice cell = row_cell(row, i);
        used += (size_t)snprintf(list + used, LIST_SIZE - used, "%s\"%.*s\"", i > 0 ? ", " : "",
                                 (int)cell.length, cell.text);
    }
    if (used >= LIST_SIZE) {
        memcpy(list + LIST_SIZE - sizeof "...", "...", sizeof "...");
    }
    return list;
}

static bool explain_absent_column(const Row *row, const char *option, Slice given,
                                  Problem *problem) {
    char list[LIST_SIZE];
    return problem_invalid_option(
        problem, option, "names the column \"%.*s\", but line %" PRIu64 " has only %s.",
        given.length < COLUMN_NAME_SIZE ? (int)given.length : COLUMN_NAME_SIZE, given.text,
        row->line, list_cells(row, list));
}

static bool check_found(const ColumnSearch *search, size_t found, Problem *problem) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (is_given(search, role) && !search->columns[role].present) {
            return explain_absent_column(search->row, ROLE_OPTIONS[role],
                                         search->options->columns[role], problem);
        }
    }
    if (found >= 2) {
        return true;
    }
    bool has_time = search->columns[ROLE_START].present || search->columns[ROLE_END].present;
    char list[LIST_SIZE];
    problem_set(problem, PROBLEM_INVALID, ROLE_OPTIONS[has_time ? ROLE_DURATION : ROLE_START],
                "Line %" PRIu64 " names no column for %s; it has %s. Pass ", search->row->line,
                has_time ? "a task's duration" : "a task's start or end",
                list_cells(search->row, list));
    problem_append_template(
        problem, has_time    ? "{{durationColumn}} (or {{startColumn}} and {{endColumn}})"
                 : found > 0 ? "{{startColumn}} or {{endColumn}}"
                             : "{{startColumn}} (or {{endColumn}}) and {{durationColumn}}");
    return problem_append(
        problem,
        ", with a name or a position from 1. Cells are parted by commas, semicolons, tabs or |.");
}

static bool is_value(Slice cell, const TraceOptions *options) {
    int64_t micros;
    return number_is_quantity(cell) || date_parse(cell, &micros) || date_is_year_last(cell) ||
           (options->has_time_format && date_parse_formatted(cell, &options->time_format, &micros));
}

static bool holds_values(const ColumnSearch *search) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Column *column = &search->columns[role];
        if (column->present && is_value(row_cell(search->row, column->index), search->options)) {
            return true;
        }
    }
    return false;
}

static void choose_units(ColumnSearch *search) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Column *column = &search->columns[role];
        Unit given =
            role == ROLE_DURATION ? search->options->duration_unit : search->options->time_unit;
        column->unit = given != UNIT_NONE ? given : column_name_parse(slice_of(column->name)).unit;
        if (search->format && role != ROLE_DURATION) {
            column->usual_unit = search->format->time_unit;
        } else if (search->format && column->unit == UNIT_NONE) {
            column->unit = search->format->duration_unit;
        }
    }
}

// Of three columns, the one that is not needed.
static Role redundant_role(const ColumnSearch *search) {
    const Column *alternative = &search->alternatives[ROLE_DURATION];
    if (is_given(search, ROLE_END) && !is_given(search, ROLE_DURATION)) {
        return search->format ? ROLE_START : ROLE_DURATION;
    }
    if (is_given(search, ROLE_DURATION) || search->columns[ROLE_DURATION].unit != UNIT_NONE ||
        column_name_parse(slice_of(alternative->name)).unit != UNIT_NONE) {
        return ROLE_END;
    }
    return alternative->present ? ROLE_DURATION : ROLE_NONE;
}

static void drop_redundant_column(ColumnSearch *search) {
    Role spare = redundant_role(search);
    if (spare == ROLE_END && !search->alternatives[ROLE_END].present) {
        search->redundant_end = search->columns[ROLE_END];
    }
    if (spare != ROLE_NONE) {
        search->columns[spare] = (Column){0};
    }
}

static bool check_ambiguity(const ColumnSearch *search, Problem *problem) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Column *first = &search->columns[role];
        const Column *alternative = &search->alternatives[role];
        if (first->present && alternative->present) {
            return problem_set(problem, PROBLEM_INVALID, ROLE_OPTIONS[role],
                               "Line %" PRIu64 ": column %zu (%s) and column %zu (%s) could each "
                               "be a task's %s. Pass {{%s}} to choose.",
                               search->row->line, first->index + 1, first->name,
                               alternative->index + 1, alternative->name, ROLE_WORDS[role],
                               ROLE_OPTIONS[role]);
        }
    }
    return true;
}

static bool check_distinct(const ColumnSearch *search, Problem *problem) {
    const Column *columns = search->columns;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Column *next = &columns[(role + 1) % ROLE_COUNT];
        if (columns[role].present && next->present && columns[role].index == next->index) {
            return problem_invalid_option(problem, ROLE_OPTIONS[role],
                                          "and {{%s}} name the same column.",
                                          ROLE_OPTIONS[(role + 1) % ROLE_COUNT]);
        }
    }
    return true;
}

static Column find_other_time(const ColumnSearch *search) {
    const Row *row = search->row;
    const Column *start = &search->columns[ROLE_START];
    if (is_given(search, ROLE_START) || !column_name_parse(slice_of(start->name)).may_be_duration) {
        return (Column){0};
    }
    for (size_t i = 0; i < row->count && i < MAX_ROW_CELLS; i++) {
        Role role = column_name_parse(row_cell(row, i)).role;
        if (i != start->index && (role == ROLE_START || role == ROLE_END) &&
            !(search->columns[ROLE_DURATION].present &&
              search->columns[ROLE_DURATION].index == i)) {
            return column_at(i, row_cell(row, i));
        }
    }
    return search->columns[ROLE_END];
}

// Sets `match` even when it fails.
static bool choose_columns(ColumnSearch *search, Problem *problem) {
    search->format = format_from_header(search->row);
    size_t found = find_columns(search);
    if (!check_found(search, found, problem)) {
        search->match = found > 0 ? MATCH_PARTIAL : MATCH_NONE;
        return false;
    }
    search->match = holds_values(search) ? MATCH_DATA : MATCH_HEADER;
    for (Role role = 0; search->match == MATCH_DATA && role < ROLE_COUNT; role++) {
        search->columns[role].name[0] = '\0';
    }
    choose_units(search);
    if (found == ROLE_COUNT) {
        drop_redundant_column(search);
    }
    search->other_time = find_other_time(search);
    return check_distinct(search, problem) && check_ambiguity(search, problem);
}

static void find_outcome(Layout *layout, const Row *row) {
    enum { FLAG_COUNT = 2 };
    static const char *const NAMES[] = {"success", "expected_response", "status_code",
                                        "responseCode", "status"};
    layout->outcome = (Column){0};
    for (size_t i = 0; i < COUNT_OF(NAMES) && !layout->outcome.present; i++) {
        layout->outcome = column_find_by_name(row, slice_of(NAMES[i]));
        layout->outcome_is_flag = i < FLAG_COUNT;
    }
    static const char *const ENDPOINTS[] = {"endpoint", "route", "label", "name",
                                            "path",     "uri",   "url",   "func"};
    layout->endpoint = (Column){0};
    for (size_t i = 0; i < COUNT_OF(ENDPOINTS) && !layout->endpoint.present; i++) {
        layout->endpoint = column_find_by_name(row, slice_of(ENDPOINTS[i]));
    }
    if (layout->format == FORMAT_JMETER) {
        layout->message = column_find_by_name(row, slice_of("responseMessage"));
    }
}

static bool apply_stamp(Layout *layout, Stamp stamp, Problem *problem) {
    if (stamp == STAMP_NOT_GIVEN) {
        return true;
    }
    if (layout->start.present && layout->end.present) {
        return problem_invalid_option(problem, "stamp",
                                      "does not apply, since the table has starts and ends.");
    }
    Column column = *layout_stamp(layout);
    layout->start = stamp == STAMP_START ? column : (Column){0};
    layout->end = stamp == STAMP_END ? column : (Column){0};
    return true;
}

bool layout_from_row(Layout *layout, const Row *row, const TraceOptions *options,
                     HeaderMatch *match, Problem *problem) {
    ColumnSearch search = {.row = row, .options = options};
    bool is_chosen = choose_columns(&search, problem);
    *match = search.match;
    if (!is_chosen) {
        return false;
    }
    const TraceFormat *format = search.format ? search.format : format_get(FORMAT_TABLE);
    *layout = (Layout){.format = format->id,
                       .tokenizer = format->tokenizer,
                       .start = search.columns[ROLE_START],
                       .end = search.columns[ROLE_END],
                       .duration = search.columns[ROLE_DURATION],
                       .redundant_end = search.redundant_end,
                       .other_time = search.other_time,
                       .has_header = *match == MATCH_HEADER,
                       .width = row->width,
                       .named_width = row->count};
    layout->has_latencies =
        format->has_latencies || column_name_parse(slice_of(layout->duration.name)).is_latency;
    if (layout->format == FORMAT_K6 &&
        !column_name_equals(options->where_column, slice_of("metric_name"))) {
        layout->metric = column_find_by_name(row, slice_of("metric_name"));
    }
    if (layout->has_header) {
        find_outcome(layout, row);
    }
    if (options->where_column.length > 0 &&
        !(*options->where_endpoint && layout->endpoint.present)) {
        layout->filter = column_find(row, options->where_column);
        if (!layout->filter.present) {
            return explain_absent_column(row, "where", options->where_column, problem);
        }
    }
    return apply_stamp(layout, options->stamp, problem);
}

bool layout_follow_header(Layout *layout, const Row *row, Problem *problem) {
    assert(layout->has_header);
    Column *columns[] = {&layout->start, &layout->end, &layout->duration, &layout->metric,
                         &layout->filter};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        Column *column = columns[i];
        if (!column->present ||
            column_name_equals(row_cell(row, column->index), slice_of(column->name))) {
            continue;
        }
        Column moved = column_find_by_name(row, slice_of(column->name));
        if (!moved.present) {
            return problem_set(problem, PROBLEM_INVALID, NULL,
                               "Line %" PRIu64 " is another header, without the column \"%s\". "
                               "Join only files that have the same columns.",
                               row->line, column->name);
        }
        column->index = moved.index;
    }
    find_outcome(layout, row);
    layout->width = row->width;
    layout->named_width = row->count;
    return true;
}
