#include "api/trace/choice.h"

#include <inttypes.h>
#include <stdio.h>

enum { LIST_SIZE = 300 };

static const char *const ROLE_OPTIONS[] = {"startColumn", "endColumn", "durationColumn"};
static const char *const ROLE_WORDS[] = {"start", "end", "duration"};

static bool is_given(const Choice *choice, Role role) {
    return choice->options->columns[role].length > 0;
}

static void offer(Choice *choice, Role role, Column column) {
    for (Role other = 0; other < ROLE_COUNT; other++) {
        if (choice->columns[other].present && choice->columns[other].index == column.index) {
            return;
        }
    }
    if (!is_given(choice, role) && !choice->rivals[role].present) {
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
    for (Role role = 0; choice->tool && role < ROLE_COUNT; role++) {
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
static size_t find_columns(Choice *choice) {
    size_t given = 0;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (is_given(choice, role)) {
            choice->columns[role] = column_given(choice->row, choice->options->columns[role]);
            given++;
        }
    }
    if (given < 2) {
        offer_known_names(choice);
    }
    size_t found = 0;
    for (Role role = 0; role < ROLE_COUNT; role++) {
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

bool explain_absent_column(const Row *row, const char *option, Slice given, Problem *problem) {
    char list[LIST_SIZE];
    return problem_invalid(problem, option,
                           "names the column \"%.*s\", but line %" PRIu64 " has only %s.",
                           given.length < COLUMN_NAME_SIZE ? (int)given.length : COLUMN_NAME_SIZE,
                           given.text, row->line, list_cells(row, list));
}

static bool check_found(const Choice *choice, size_t found, Problem *problem) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (is_given(choice, role) && !choice->columns[role].present) {
            return explain_absent_column(choice->row, ROLE_OPTIONS[role],
                                         choice->options->columns[role], problem);
        }
    }
    if (found >= 2) {
        return true;
    }
    bool has_time = choice->columns[ROLE_START].present || choice->columns[ROLE_END].present;
    char list[LIST_SIZE];
    return problem_set(
        problem, PROBLEM_INVALID, ROLE_OPTIONS[has_time ? ROLE_DURATION : ROLE_START],
        "Line %" PRIu64 " names no column for %s; it has %s. Pass %s, with a name or a "
        "position from 1. Cells are parted by commas, semicolons, tabs or |.",
        choice->row->line, has_time ? "a task's duration" : "a task's start or end",
        list_cells(choice->row, list),
        has_time    ? "durationColumn (or startColumn and endColumn)"
        : found > 0 ? "startColumn or endColumn"
                    : "startColumn (or endColumn) and durationColumn");
}

static bool is_value(Slice cell, const TraceOptions *options) {
    int64_t micros;
    return is_quantity(cell) || parse_date(cell, &micros) || is_year_last(cell) ||
           (options->has_time_format && parse_formatted_date(cell, &options->time_format, &micros));
}

static bool holds_values(const Choice *choice) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Column *column = &choice->columns[role];
        if (column->present && is_value(row_cell(choice->row, column->index), choice->options)) {
            return true;
        }
    }
    return false;
}

static void choose_units(Choice *choice) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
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
    const Column *rival = &choice->rivals[ROLE_DURATION];
    if (is_given(choice, ROLE_END) && !is_given(choice, ROLE_DURATION)) {
        return choice->tool ? ROLE_START : ROLE_DURATION;
    }
    if (is_given(choice, ROLE_DURATION) || choice->columns[ROLE_DURATION].unit != UNIT_NONE ||
        read_heading(slice_of(rival->name)).unit != UNIT_NONE) {
        return ROLE_END;
    }
    return rival->present ? ROLE_DURATION : ROLE_NONE;
}

static void drop_spare_column(Choice *choice) {
    Role spare = spare_role(choice);
    if (spare == ROLE_END && !choice->rivals[ROLE_END].present) {
        choice->spare_end = choice->columns[ROLE_END];
    }
    if (spare != ROLE_NONE) {
        choice->columns[spare] = (Column){0};
    }
}

static bool check_rivals(const Choice *choice, Problem *problem) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Column *first = &choice->columns[role];
        const Column *rival = &choice->rivals[role];
        if (first->present && rival->present) {
            return problem_set(problem, PROBLEM_INVALID, ROLE_OPTIONS[role],
                               "Line %" PRIu64
                               ": column %zu (%s) and column %zu (%s) could each be a "
                               "task's %s. Pass %s to choose.",
                               choice->row->line, first->index + 1, first->name, rival->index + 1,
                               rival->name, ROLE_WORDS[role], ROLE_OPTIONS[role]);
        }
    }
    return true;
}

static bool check_distinct(const Choice *choice, Problem *problem) {
    const Column *columns = choice->columns;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Column *next = &columns[(role + 1) % ROLE_COUNT];
        if (columns[role].present && next->present && columns[role].index == next->index) {
            return problem_invalid(problem, ROLE_OPTIONS[role], "and %s name the same column.",
                                   ROLE_OPTIONS[(role + 1) % ROLE_COUNT]);
        }
    }
    return true;
}

static Column find_other_time(const Choice *choice) {
    const Row *row = choice->row;
    const Column *start = &choice->columns[ROLE_START];
    if (is_given(choice, ROLE_START) || !read_heading(slice_of(start->name)).may_be_duration) {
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

bool choose_columns(Choice *choice, Problem *problem) {
    choice->tool = find_tool(choice->row);
    size_t found = find_columns(choice);
    if (!check_found(choice, found, problem)) {
        choice->fit = found > 0 ? FIT_HALF : FIT_NONE;
        return false;
    }
    choice->fit = holds_values(choice) ? FIT_DATA : FIT_HEADER;
    for (Role role = 0; choice->fit == FIT_DATA && role < ROLE_COUNT; role++) {
        choice->columns[role].name[0] = '\0';
    }
    choose_units(choice);
    if (found == ROLE_COUNT) {
        drop_spare_column(choice);
    }
    choice->other_time = find_other_time(choice);
    return check_distinct(choice, problem) && check_rivals(choice, problem);
}
