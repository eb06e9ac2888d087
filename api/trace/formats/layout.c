#include "api/trace/formats/layout.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include "api/trace/checks/summary.h"
#include "api/trace/formats/signature.h"
#include "api/trace/tokenizers/log_fields.h"

// The search for the columns of one row. Ready when zeroed but for the first four members.
typedef struct {
    const Row *row;
    const TraceOptions *options;
    const TraceFormat *format; // NULL for a table of no known format
    bool is_record;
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
    return problem_append(problem, search->is_record
                                       ? ", with one of those names."
                                       : ", with a name or a position from 1. Cells are parted by "
                                         "commas, semicolons, spaces, tabs or |.");
}

bool layout_is_value(Slice cell, const TraceOptions *options) {
    int64_t micros;
    Slice plain = cell;
    char copy[MAX_GROUPED_BYTES];
    Mark separator;
    return number_is_quantity(cell) ||
           (number_ungroup(&plain, copy, &separator) && number_is_quantity(plain)) ||
           date_parse(cell, &micros) || date_is_year_last(cell) ||
           (options->has_time_format && date_parse_formatted(cell, &options->time_format, &micros));
}

static bool holds_values(const ColumnSearch *search) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Column *column = &search->columns[role];
        if (column->present &&
            layout_is_value(row_cell(search->row, column->index), search->options)) {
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

static Column find_first(const Row *row, const char *own, const char *const *names) {
    Column column = own ? column_find_by_name(row, slice_of(own)) : (Column){0};
    for (; *names && !column.present; names++) {
        column = column_find_by_name(row, slice_of(*names));
    }
    return column;
}

// The columns that a task can do without.
static void find_details(Layout *layout, const Row *row) {
    static const char *const FLAGS[] = {"success", "expected_response", NULL};
    static const char *const STATUSES[] = {"status_code",
                                           "responseCode",
                                           "status",
                                           "sc-status",
                                           "response.status",
                                           "res.statusCode",
                                           "http.status_code",
                                           "http.response.status_code",
                                           "httpRequest.status",
                                           NULL};
    static const char *const ENDPOINTS[] = {
        "endpoint",      "route",        "http.route",  "label",
        "path",          "request.path", "url.path",    "uri",
        "request.uri",   "cs-uri-stem",  "cs-uri",      "url",
        "request.url",   "req.url",      "http.url",    "httpRequest.requestUrl",
        "data.tags.url", "request",      "request_uri", "requested_uri",
        "req",           "name",         NULL};
    const TraceFormat *format = layout->format;
    layout->outcome = find_first(row, NULL, FLAGS);
    layout->outcome_is_flag = layout->outcome.present;
    if (!layout->outcome.present) {
        layout->outcome = find_first(row, format->outcome, STATUSES);
    }
    layout->endpoint = find_first(row, format->endpoint, ENDPOINTS);
    if (format->has_sub_results) {
        layout->message = column_find_by_name(row, slice_of("responseMessage"));
        layout->thread = column_find_by_name(row, slice_of("threadName"));
        layout->pause = column_find_by_name(row, slice_of("IdleTime"));
    }
}

bool layout_apply_stamp(Layout *layout, Stamp stamp, Problem *problem) {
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

// Of records, only some may have the field.
static bool find_filter(Layout *layout, const ColumnSearch *search, Problem *problem) {
    Slice given = search->options->where_column;
    if (given.length == 0) {
        return true;
    }
    if (*search->options->where_endpoint && layout->endpoint.present) {
        return true;
    }
    layout->filter = column_find(search->row, given);
    if (!layout->filter.present && search->is_record) {
        layout->filter = column_at(0, given);
    }
    if (!layout->filter.present) {
        return explain_absent_column(search->row, "where", given, problem);
    }
    return true;
}

// A log's line may have a span's id too, but no parent and no kind.
static void note_sampling(Layout *layout, const Row *row) {
    static const char *const IDS[] = {"span_id", "context.span_id", "trace.span_id", NULL};
    static const char *const SIGNS[] = {"parent_id", "parent_span_id", "trace.parent_id",
                                        "kind",      "span_kind",      NULL};
    static const char *const RATES[] = {"itemCount", "sampleRate", NULL};
    layout->has_spans = find_first(row, NULL, IDS).present && find_first(row, NULL, SIGNS).present;
    layout->has_sample_rate = find_first(row, NULL, RATES).present;
}

static Layout layout_of(const ColumnSearch *search, const TraceFormat *format) {
    const Row *row = search->row;
    Layout layout = {.format = format,
                     .separator = ' ',
                     .start = search->columns[ROLE_START],
                     .end = search->columns[ROLE_END],
                     .duration = search->columns[ROLE_DURATION],
                     .redundant_end = search->redundant_end,
                     .other_time = search->other_time,
                     .has_header = search->match == MATCH_HEADER,
                     .width = row->width,
                     .named_width = row->count};
    layout.start.is_field = layout.end.is_field = layout.duration.is_field = search->is_record;
    layout.has_latencies = format->observer != SEEN_BY_SERVER ||
                           column_name_parse(slice_of(layout.duration.name)).is_latency;
    const char *selector = format->selector.column;
    if (selector && !column_name_equals(search->options->where_column, slice_of(selector))) {
        layout.selector = column_find_by_name(row, slice_of(selector));
    }
    if (layout.has_header) {
        layout.has_statistic = summary_has_statistic(row);
        find_details(&layout, row);
    }
    if (layout.has_header && !format_is_known(format)) {
        note_sampling(&layout, row);
    }
    return layout;
}

bool layout_from_row(Layout *layout, const TraceFormat *format, const Row *row,
                     const TraceOptions *options, HeaderMatch *match, Problem *problem) {
    if (format->refusal) {
        *match = MATCH_HEADER;
        return signature_explain(format->refusal, problem);
    }
    ColumnSearch search = {.row = row,
                           .options = options,
                           .format = format_is_known(format) ? format : NULL,
                           .is_record = format->syntax >= SYNTAX_PAIRS};
    bool is_chosen = choose_columns(&search, problem);
    *match = search.match;
    if (!is_chosen) {
        return false;
    }
    Layout chosen = layout_of(&search, format);
    if (!find_filter(&chosen, &search, problem) ||
        !layout_apply_stamp(&chosen, options->stamp, problem)) {
        return false;
    }
    *layout = chosen;
    return true;
}

bool layout_follow_header(Layout *layout, const Row *row, Problem *problem) {
    assert(layout->has_header);
    Column *columns[] = {&layout->start, &layout->end, &layout->duration, &layout->selector,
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
    find_details(layout, row);
    layout->width = row->width;
    layout->named_width = row->count;
    return true;
}

bool layout_follow_record(Layout *layout, const Row *names) {
    Column *columns[] = {&layout->start,        &layout->end,     &layout->selector,
                         &layout->filter,       &layout->outcome, &layout->endpoint,
                         &layout->redundant_end};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        if (columns[i]->present) {
            column_follow(columns[i], names);
        }
    }
    return column_follow(layout_length(layout), names);
}

void layout_join_fields(const Layout *layout, Row *row, const TraceOptions *options) {
    const char *format = options->has_time_format ? options->time_format.whole : NULL;
    if (layout->start.present) {
        log_fields_join_time(row, layout->start.index, format);
    }
    if (layout->end.present) {
        log_fields_join_time(row, layout->end.index, format);
    }
    if (layout->duration.present) {
        log_fields_unwrap_duration(row, layout->duration.index,
                                   options->duration_unit == UNIT_NONE);
    }
}

bool layout_column_by_position(Column *column, Slice given, const char *option, Problem *problem) {
    *column = column_at(0, slice_of(""));
    if (!column_parse_position(given, &column->index)) {
        return problem_invalid_option(
            problem, option,
            "must give a position from 1, since an access log's fields have no names. A field in "
            "quotes or brackets counts as one.");
    }
    return true;
}

bool layout_filter_by_position(Layout *layout, const TraceOptions *options, Problem *problem) {
    if (options->where_column.length == 0 || *options->where_endpoint) {
        return true;
    }
    return layout_column_by_position(&layout->filter, options->where_column, "where", problem);
}
