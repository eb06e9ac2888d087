#include "api/trace/layout.h"

#include <inttypes.h>
#include <stdio.h>

#include "api/trace/headings.h"

enum { LIST_SIZE = 300, ROLE_COUNT = ROLE_NONE };

static const char *const ROLE_OPTIONS[] = {"startColumn", "endColumn", "durationColumn"};
static const char *const ROLE_WORDS[] = {"start", "end", "duration"};

// A tool's file has these columns, and at least one of its signs.
typedef struct {
    Format format;
    const char *columns[ROLE_COUNT];
    Unit time_unit;
    Unit duration_unit;
    const char *signs[4];
} Tool;

static const Tool TOOLS[] = {
    {FORMAT_JMETER,
     {"timeStamp", NULL, "elapsed"},
     UNIT_MS,
     UNIT_MS,
     {"label", "responseCode", "threadName"}},
    {FORMAT_K6, {NULL, "timestamp", "metric_value"}, UNIT_S, UNIT_MS, {"metric_name"}},
    {FORMAT_HEY,
     {"offset", NULL, "response-time"},
     UNIT_S,
     UNIT_S,
     {"DNS+dialup", "Response-delay"}},
    {FORMAT_AZURE_FUNCTIONS, {NULL, "end_timestamp", "duration"}, UNIT_S, UNIT_S, {"func"}},
};

// A header being read.
typedef struct {
    const Row *row;
    const TraceOptions *options;
    const Tool *tool;
    Slice given[ROLE_COUNT];
    Column columns[ROLE_COUNT];
    Column rivals[ROLE_COUNT]; // a second column that is as likely
    Column spare_end;
} Choice;

static bool is_from_tool(const Row *row, const Tool *tool) {
    bool spelled_alike = tool->format == FORMAT_JMETER || tool->format == FORMAT_HEY;
    for (Role role = 0; role < ROLE_NONE; role++) {
        if (tool->columns[role]) {
            Column column = column_named(row, slice_of(tool->columns[role]));
            if (!column.present) {
                return false;
            }
            spelled_alike &= strcmp(column.name, tool->columns[role]) == 0;
        }
    }
    const char *const *sign = tool->signs;
    while (*sign && !column_named(row, slice_of(*sign)).present) {
        sign++;
    }
    return *sign || spelled_alike; // few others would write "timeStamp" or "response-time"
}

static const Tool *find_tool(const Row *row) {
    for (size_t i = 0; i < COUNT_OF(TOOLS); i++) {
        if (is_from_tool(row, &TOOLS[i])) {
            return &TOOLS[i];
        }
    }
    return NULL;
}

static void offer(Choice *choice, Role role, Column column) {
    for (Role other = 0; other < ROLE_NONE; other++) {
        if (choice->columns[other].present && choice->columns[other].index == column.index) {
            return;
        }
    }
    if (choice->given[role].length == 0 && !choice->rivals[role].present) {
        *(choice->columns[role].present ? &choice->rivals[role] : &choice->columns[role]) = column;
    }
}

static void offer_headings(Choice *choice, bool vague) {
    const Row *row = choice->row;
    for (size_t i = 0; i < row->count && i < MAX_ROW_CELLS; i++) {
        Heading heading = read_heading(row_cell(row, i));
        if (heading.role != ROLE_NONE && heading.is_vague == vague) {
            offer(choice, heading.role, column_at(i, row_cell(row, i)));
        }
    }
}

static void offer_known_names(Choice *choice) {
    for (Role role = 0; choice->tool && role < ROLE_NONE; role++) {
        if (choice->tool->columns[role]) {
            offer(choice, role, column_named(choice->row, slice_of(choice->tool->columns[role])));
        }
    }
    if (!choice->tool) {
        offer_headings(choice, false);
    }
    if (!choice->columns[ROLE_START].present && !choice->columns[ROLE_END].present) {
        offer_headings(choice, true);
    }
}

// Names are consulted only for what the options leave open.
static size_t choose_columns(Choice *choice) {
    size_t given = 0;
    for (Role role = 0; role < ROLE_NONE; role++) {
        if (choice->given[role].length > 0) {
            choice->columns[role] = column_given(choice->row, choice->given[role]);
            given++;
        }
    }
    if (given < 2) {
        offer_known_names(choice);
    }
    size_t found = 0;
    for (Role role = 0; role < ROLE_NONE; role++) {
        found += choice->columns[role].present;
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

static bool explain_absent(const Row *row, const char *option, Slice given, Problem *problem) {
    char list[LIST_SIZE];
    return invalid(problem, option, "names the column \"%.*s\", but line %" PRIu64 " has only %s.",
                   given.length < COLUMN_NAME_SIZE ? (int)given.length : COLUMN_NAME_SIZE,
                   given.text, row->line, list_cells(row, list));
}

static bool check_found(const Choice *choice, size_t found, Problem *problem) {
    for (Role role = 0; role < ROLE_NONE; role++) {
        if (choice->given[role].length > 0 && !choice->columns[role].present) {
            return explain_absent(choice->row, ROLE_OPTIONS[role], choice->given[role], problem);
        }
    }
    if (found >= 2) {
        return true;
    }
    bool has_time = choice->columns[ROLE_START].present || choice->columns[ROLE_END].present;
    char list[LIST_SIZE];
    return fail(problem, PROBLEM_INVALID, ROLE_OPTIONS[has_time ? ROLE_DURATION : ROLE_START],
                "Line %" PRIu64 " names no column for %s; it has %s. Pass %s, with a name or a "
                "position from 1. Cells are parted by commas, semicolons, tabs or |.",
                choice->row->line, has_time ? "a task's duration" : "a task's start or end",
                list_cells(choice->row, list),
                has_time    ? "durationColumn (or startColumn and endColumn)"
                : found > 0 ? "startColumn or endColumn"
                            : "startColumn (or endColumn) and durationColumn");
}

static bool holds_value(const Choice *choice, const Column *column) {
    Slice cell = row_cell(choice->row, column->index);
    int64_t micros;
    return is_quantity(cell) || parse_date(cell, &micros) || is_year_last(cell) ||
           (choice->options->has_time_format &&
            parse_formatted_date(cell, &choice->options->time_format, &micros));
}

static Fit judge_fit(const Choice *choice, size_t found) {
    size_t values = 0;
    for (Role role = 0; role < ROLE_NONE; role++) {
        values += choice->columns[role].present && holds_value(choice, &choice->columns[role]);
    }
    return found < 2 ? (found > 0 ? FIT_HALF : FIT_NONE) : values > 0 ? FIT_DATA : FIT_HEADER;
}

static void choose_units(Choice *choice) {
    for (Role role = 0; role < ROLE_NONE; role++) {
        Column *column = &choice->columns[role];
        Unit given =
            role == ROLE_DURATION ? choice->options->duration_unit : choice->options->time_unit;
        column->unit = given != UNIT_NONE ? given : read_heading(slice_of(column->name)).unit;
        if (choice->tool && role != ROLE_DURATION) {
            column->usual_unit = choice->tool->time_unit;
        } else if (choice->tool && column->unit == UNIT_NONE) {
            column->unit = choice->tool->duration_unit;
        }
    }
}

// Of three columns, the one that is not needed.
static Role spare_role(const Choice *choice) {
    const Column *duration = &choice->columns[ROLE_DURATION];
    if (choice->given[ROLE_END].length > 0 && choice->given[ROLE_DURATION].length == 0) {
        return choice->tool ? ROLE_START : ROLE_DURATION;
    }
    if (choice->given[ROLE_DURATION].length > 0 || duration->unit != UNIT_NONE ||
        choice->rivals[ROLE_DURATION].unit != UNIT_NONE) {
        return ROLE_END;
    }
    return choice->rivals[ROLE_DURATION].present ? ROLE_DURATION : ROLE_NONE;
}

static bool check_rivals(const Choice *choice, Problem *problem) {
    for (Role role = 0; role < ROLE_NONE; role++) {
        const Column *first = &choice->columns[role];
        const Column *rival = &choice->rivals[role];
        if (first->present && rival->present) {
            return fail(problem, PROBLEM_INVALID, ROLE_OPTIONS[role],
                        "Line %" PRIu64 ": column %zu (%s) and column %zu (%s) could each be a "
                        "task's %s. Pass %s to choose.",
                        choice->row->line, first->index + 1, first->name, rival->index + 1,
                        rival->name, ROLE_WORDS[role], ROLE_OPTIONS[role]);
        }
    }
    return true;
}

static bool settle(Choice *choice, size_t found, Problem *problem) {
    choose_units(choice);
    Column *columns = choice->columns;
    Column *rival = &choice->rivals[ROLE_DURATION];
    rival->unit = read_heading(slice_of(rival->name)).unit;
    Role spare = found == ROLE_COUNT ? spare_role(choice) : ROLE_NONE;
    if (spare == ROLE_END && !choice->rivals[ROLE_END].present) {
        choice->spare_end = columns[ROLE_END];
    }
    if (spare != ROLE_NONE) {
        columns[spare] = (Column){0};
    }
    for (Role role = 0; role < ROLE_NONE; role++) {
        const Column *next = &columns[(role + 1) % ROLE_COUNT];
        if (columns[role].present && next->present && columns[role].index == next->index) {
            return invalid(problem, ROLE_OPTIONS[role], "and %s name the same column.",
                           ROLE_OPTIONS[(role + 1) % ROLE_COUNT]);
        }
    }
    return check_rivals(choice, problem);
}

static Column find_other_time(const Choice *choice) {
    const Row *row = choice->row;
    const Column *start = &choice->columns[ROLE_START];
    if (choice->given[ROLE_START].length > 0 ||
        !read_heading(slice_of(start->name)).may_be_duration) {
        return (Column){0};
    }
    for (size_t i = 0; i < row->count && i < MAX_ROW_CELLS; i++) {
        Role role = read_heading(row_cell(row, i)).role;
        if (i != start->index && (role == ROLE_START || role == ROLE_END) &&
            !(choice->columns[ROLE_DURATION].present &&
              choice->columns[ROLE_DURATION].index == i)) {
            return column_at(i, row_cell(row, i));
        }
    }
    return choice->columns[ROLE_END];
}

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
        return invalid(problem, "stamp", "does not apply, since the table has starts and ends.");
    }
    Column column = *layout_stamp(layout);
    layout->start = stamp == STAMP_START ? column : (Column){0};
    layout->end = stamp == STAMP_END ? column : (Column){0};
    return true;
}

bool layout_from_row(Layout *layout, const Row *row, const TraceOptions *options, Fit *fit,
                     Problem *problem) {
    Choice choice = {
        .row = row,
        .options = options,
        .tool = find_tool(row),
        .given = {options->start_column, options->end_column, options->duration_column}};
    size_t found = choose_columns(&choice);
    *fit = judge_fit(&choice, found);
    if (!check_found(&choice, found, problem)) {
        *fit = found > 0 ? FIT_HALF : FIT_NONE;
        return false;
    }
    for (Role role = 0; *fit == FIT_DATA && role < ROLE_NONE; role++) {
        choice.columns[role].name[0] = '\0';
    }
    if (!settle(&choice, found, problem)) {
        return false;
    }
    *layout = (Layout){.format = choice.tool ? choice.tool->format : FORMAT_TABLE,
                       .start = choice.columns[ROLE_START],
                       .end = choice.columns[ROLE_END],
                       .duration = choice.columns[ROLE_DURATION],
                       .spare_end = choice.spare_end,
                       .other_time = find_other_time(&choice),
                       .has_header = *fit == FIT_HEADER,
                       .width = row->width,
                       .named_width = row->count};
    layout->has_latencies = (choice.tool && layout->format != FORMAT_AZURE_FUNCTIONS) ||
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
            return explain_absent(row, "where", options->where_column, problem);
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
            return fail(problem, PROBLEM_INVALID, NULL,
                        "Line %" PRIu64 " is another header, without the column \"%s\". Join only "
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
