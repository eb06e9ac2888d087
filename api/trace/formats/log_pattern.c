#include "api/trace/formats/log_pattern.h"

#include "api/trace/tokenizers/log_fields.h"

static bool is_number(Slice cell) {
    Decimal number;
    return number_parse(cell, &number);
}

static bool is_time(const TraceFormat *format, Slice cell) {
    return format->time_unit == UNIT_NONE ? date_begins_as_in_logs(cell)
                                          : slice_count_digits(cell) >= strlen("1000000000");
}

static bool are_timers(Slice cell) {
    enum { TIMERS = 5 };
    size_t slashes = 0;
    for (size_t i = 0; i < cell.length; i++) {
        char c = cell.text[i];
        if (!ascii_is_digit(c) && c != '/' && c != '-' && c != '+') {
            return false;
        }
        slashes += c == '/';
    }
    return slashes == TIMERS - 1;
}

static bool fits(const TraceFormat *format, LogField field, const Row *row, size_t index) {
    Slice cell = row_cell(row, index);
    switch (field) {
    case LOG_NUMBER:
    case LOG_DURATION:
        return is_number(cell) || slice_is(cell, "-");
    case LOG_FLAGS:
        return !ascii_is_digit(slice_first(cell));
    case LOG_ADDRESS:
        return memchr(cell.text, ':', cell.length) || slice_is(cell, "-");
    case LOG_QUOTED:
    case LOG_REQUEST:
        return log_fields_is_in(row, index, '"');
    case LOG_KEYWORD:
        return slice_equals(cell, slice_of(format->selector.value));
    case LOG_START:
    case LOG_END:
        return is_time(format, cell);
    case LOG_TIMERS:
        return are_timers(cell);
    case LOG_STATUS:
        return is_number(cell) || slice_is(cell, "-") || slice_is(cell, "ok") ||
               slice_is(cell, "ko");
    default:
        return true;
    }
}

// Whether the fields up to the next LOG_SKIP fit from this index on.
static bool run_fits(const TraceFormat *format, const LogField *run, const Row *row, size_t index) {
    for (; *run != LOG_REST && *run != LOG_SKIP; run++, index++) {
        if (index >= row->count || index >= MAX_ROW_CELLS || !fits(format, *run, row, index)) {
            return false;
        }
    }
    return true;
}

// Gives the index of each of the pattern's fields.
static bool match(const TraceFormat *format, const Row *row, size_t indexes[MAX_PATTERN_FIELDS]) {
    const LogField *pattern = format->pattern;
    if (!run_fits(format, pattern, row, 0)) {
        return false;
    }
    for (size_t i = 0, index = 0; pattern[i] != LOG_REST; i++) {
        while (pattern[i] == LOG_SKIP && !run_fits(format, pattern + i + 1, row, index)) {
            if (++index >= row->count) {
                return false;
            }
        }
        indexes[i] = index;
        index += pattern[i] != LOG_SKIP;
    }
    return true;
}

static bool is_opening(const TraceFormat *format, Slice line) {
    size_t length = format->opening ? strlen(format->opening) : 0;
    if (length == 0 || line.length <= length || memcmp(line.text, format->opening, length) != 0) {
        return false;
    }
    // It holds the time at which the run began, which a table's header would not.
    for (size_t at = length; at < line.length; at++) {
        if (is_time(format, slice_after(line, at))) {
            return true;
        }
    }
    return false;
}

const TraceFormat *log_pattern_recognize(Slice line, Row *row) {
    const TraceFormat *format;
    for (size_t i = 0; (format = format_at(i)); i++) {
        if (format->syntax != SYNTAX_PATTERN) {
            continue;
        }
        size_t indexes[MAX_PATTERN_FIELDS];
        log_fields_split_at(line, 0, format->separator, row);
        if (is_opening(format, line) || match(format, row, indexes)) {
            return format;
        }
    }
    return NULL;
}

bool log_pattern_init_layout(Layout *layout, const TraceFormat *format, const TraceOptions *options,
                             Problem *problem) {
    *layout = (Layout){.format = format,
                       .separator = format->separator,
                       .has_latencies = format->observer != SEEN_BY_SERVER,
                       .outcome.present = true,
                       .endpoint.present = true};
    Column *columns[] = {&layout->start, &layout->end, &layout->duration};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (format->columns[role]) {
            *columns[role] = column_at(0, slice_of(format->columns[role]));
            columns[role]->unit = role == ROLE_DURATION ? format->duration_unit : format->time_unit;
        }
    }
    if (layout->duration.present && options->duration_unit != UNIT_NONE) {
        layout->duration.unit = options->duration_unit;
    }
    if (!layout_apply_stamp(layout, options->stamp, problem)) {
        return false;
    }
    return layout_filter_by_position(layout, options, problem);
}

static void keep_last_timer(Row *row, size_t index) {
    Slice cell = row_cell(row, index);
    const char *slash = memrchr(cell.text, '/', cell.length);
    row_set_cell(row, index, slice_after(cell, (size_t)(slash + 1 - cell.text)));
}

bool log_pattern_locate(Layout *layout, Row *row) {
    const LogField *pattern = layout->format->pattern;
    size_t indexes[MAX_PATTERN_FIELDS];
    if (!match(layout->format, row, indexes)) {
        return false;
    }
    // With one time, the option `stamp` may have changed what it is.
    Column *end = layout->end.present ? &layout->end : &layout->start;
    Column *columns[] = {[LOG_START] = layout_stamp(layout), [LOG_END] = end,
                         [LOG_DURATION] = &layout->duration, [LOG_TIMERS] = &layout->duration,
                         [LOG_STATUS] = &layout->outcome,    [LOG_REQUEST] = &layout->endpoint,
                         [LOG_LABEL] = &layout->endpoint};
    for (size_t i = 0; pattern[i] != LOG_REST; i++) {
        if (columns[pattern[i]]) {
            columns[pattern[i]]->index = indexes[i];
        }
        if (pattern[i] == LOG_TIMERS) {
            keep_last_timer(row, indexes[i]);
        }
    }
    return true;
}

bool log_pattern_is_request(const TraceFormat *format, const Row *row) {
    if (format->request_mark == LOG_KEYWORD) { // it may have a logger's prefix
        return slice_contains(row_cell(row, 0), format->selector.value);
    }
    for (size_t i = 0; i < row->count && i < MAX_ROW_CELLS; i++) {
        if (fits(format, format->request_mark, row, i)) {
            return true;
        }
    }
    return false;
}
