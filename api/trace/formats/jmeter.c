#include "api/trace/formats/jmeter.h"

#include "api/trace/tokenizers/log_fields.h"

enum { MAX_THREADS = 100000 };

static bool is_whole_number(Slice cell) {
    return cell.length > 0 && slice_count_digits(cell) == cell.length;
}

bool jmeter_imply_header(const Row *row, Row *header) {
    enum { STAMP, ELAPSED, DATA_TYPE = 6, SUCCESS, STAMP_DIGITS = 13 };
    static const char NAMES[] =
        "timeStamp,elapsed,label,responseCode,responseMessage,threadName,dataType,success";
    Slice type = row_cell(row, DATA_TYPE);
    Slice success = row_cell(row, SUCCESS);
    if (row_cell(row, STAMP).length != STAMP_DIGITS || !is_whole_number(row_cell(row, STAMP)) ||
        !is_whole_number(row_cell(row, ELAPSED)) ||
        !(type.length == 0 || slice_is(type, "text") || slice_is(type, "bin")) ||
        !(slice_is(success, "true") || slice_is(success, "false"))) {
        return false;
    }
    log_fields_split_at(slice_of(NAMES), row->line, ',', header);
    return true;
}

JmeterRow *jmeter_last_row(JmeterThreads *threads, Allocator *allocator, const Layout *layout,
                           const Row *row) {
    char name[NAME_SIZE];
    slice_copy(column_cell(&layout->thread, row), name, sizeof name);
    uint32_t number = *name ? names_find(&threads->threads, name) : 0;
    if (number > 0) {
        return &threads->rows.items[number - 1];
    }
    if (!*name || threads->rows.count == MAX_THREADS) {
        return &threads->other;
    }
    if (!ARRAY_RESERVE(allocator, threads->rows, 1) ||
        !names_intern(&threads->threads, allocator, name)) {
        return NULL;
    }
    ARRAY_PUSH(threads->rows, (JmeterRow){0});
    return &threads->rows.items[threads->rows.count - 1];
}

// Since version 5, the children of "Home" are "Home-0", "Home-1" and so on.
static bool is_named_as_first_child(Slice label, Slice parent) {
    return label.length > parent.length && slice_is(slice_after(label, parent.length), "-0") &&
           memcmp(label.text, parent.text, parent.length) == 0;
}

static bool is_first_child(const JmeterRow *last, bool is_same_thread, Slice label,
                           TimedTask task) {
    int64_t delay_micros = task.at_micros - last->start_micros;
    if (!last->is_task || delay_micros < 0 || delay_micros > last->duration_micros) {
        return false;
    }
    if (is_named_as_first_child(label, slice_of(last->label))) {
        return true;
    }
    if (!is_same_thread || delay_micros == last->duration_micros) {
        return false;
    }
    return last->is_transaction ||
           (delay_micros == 0 && task.duration_micros <= last->duration_micros &&
            !slice_equals(label, slice_of(last->label)));
}

static int64_t pause_micros(const Layout *layout, const Row *row) {
    Decimal millis;
    return number_parse(column_cell(&layout->pause, row), &millis)
               ? number_to_micros(&millis, UNIT_MS)
               : 0;
}

JmeterRole jmeter_follow(JmeterThreads *threads, JmeterRow *last, const Layout *layout,
                         const Row *row, TimedTask task) {
    Slice message = column_cell(&layout->message, row);
    Slice label = column_cell(&layout->endpoint, row);
    bool is_transaction = slice_skip(&message, "number of samples in transaction");
    bool is_same_thread = last != &threads->other;
    JmeterRole role = JMETER_REQUEST;
    if (is_transaction && is_same_thread && last->is_task && !last->is_transaction &&
        last->start_micros >= task.at_micros &&
        last->start_micros + last->duration_micros > task.at_micros) {
        return JMETER_PARENT; // the last row stays, for a transaction around this one
    }
    if (is_first_child(last, is_same_thread, label, task)) {
        role = JMETER_FIRST_CHILD;
    }
    last->start_micros = task.at_micros;
    last->duration_micros = task.duration_micros + (is_transaction ? pause_micros(layout, row) : 0);
    last->is_task = true;
    last->is_transaction = is_transaction;
    slice_copy(label, last->label, sizeof last->label);
    return role;
}

void jmeter_free(JmeterThreads *threads, Allocator *allocator) {
    ARRAY_FREE(allocator, threads->rows);
    names_destroy(&threads->threads, allocator);
}
