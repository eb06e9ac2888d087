#include "api/trace/tokenizers/log_fields.h"

#include <assert.h>

#include "api/trace/values/date.h"
#include "api/trace/values/number.h"

static bool is_escaped(Slice line, size_t at) {
    size_t backslashes = 0;
    while (backslashes < at && line.text[at - backslashes - 1] == '\\') {
        backslashes++;
    }
    return backslashes % 2 == 1;
}

// Old servers do not escape quotes, so a closing one must also end its field.
static inline size_t find_closing_quote(Slice line, size_t from) {
    size_t at = slice_find(line, from, '"');
    while (at + 1 < line.length && (!ascii_is_blank(line.text[at + 1]) || is_escaped(line, at))) {
        at = slice_find(line, at + 1, '"');
    }
    return at;
}

// A blank ends a field, unless it is in quotes after a name, as in agent="a b".
static inline size_t find_field_end(Slice line, size_t from) {
    size_t at = from;
    for (; at < line.length; at++) {
        char c = line.text[at];
        if (c > '"') { // most are, and no blank is
            continue;
        }
        if (ascii_is_blank(c)) {
            break;
        }
        if (c == '"' && at > from && line.text[at - 1] == '=') {
            at = find_closing_quote(line, at + 1);
        }
    }
    return at < line.length ? at : line.length;
}

void log_fields_split(Slice line, uint64_t number, Row *row) {
    assert(line.length <= MAX_ROW_BYTES + 1);
    if (line.length > 2 && line.text[0] == '\'' && line.text[line.length - 1] == '\'') {
        line = (Slice){line.text + 1, line.length - 2};
    }
    row_begin(row, line.text, number);
    for (size_t at = 0; at < line.length; at++) {
        char first = line.text[at];
        if (first == '"' || first == '[') {
            size_t begin = at + 1;
            size_t close =
                first == '"' ? find_closing_quote(line, begin) : slice_find(line, begin, ']');
            row_add_cell(row, begin, close - begin);
            at = find_field_end(line, close);
        } else if (!ascii_is_blank(first)) {
            size_t end = find_field_end(line, at);
            row_add_cell(row, at, end - at);
            at = end;
        }
    }
    row->count = row->width;
}

void log_fields_split_at(Slice line, uint64_t number, char separator, Row *row) {
    if (separator == ' ') {
        log_fields_split(line, number, row);
        return;
    }
    row_begin(row, line.text, number);
    for (size_t at = 0, end; at <= line.length; at = end + 1) {
        end = slice_find(line, at, separator);
        Slice cell = slice_trim((Slice){line.text + at, end - at});
        row_add_cell(row, (size_t)(cell.text - line.text), cell.length);
    }
}

static size_t word_length(Slice text) {
    size_t length = 0;
    while (length < text.length && !ascii_is_blank(text.text[length])) {
        length++;
    }
    return length;
}

// How long a date at the start of the text is, with its time and its zone. 0 if there is none.
static size_t date_length(Slice text) {
    enum { MOST_WORDS = 6 };
    size_t found = 0;
    size_t end = 0;
    for (int words = 0; words < MOST_WORDS && end < text.length; words++) {
        Slice word = slice_trim(slice_after(text, end));
        size_t length = word_length(word);
        bool may_go_on = ascii_is_digit(slice_first(word)) || slice_first(word) == '+' ||
                         slice_first(word) == '-' || slice_is((Slice){word.text, length}, "am") ||
                         slice_is((Slice){word.text, length}, "pm");
        if (found > 0 && !may_go_on) {
            break;
        }
        end = (size_t)(word.text - text.text) + length;
        found = date_is_any((Slice){text.text, end}) ? end : found;
    }
    return found;
}

static size_t key_length(Slice text) {
    enum { MAX_KEY_BYTES = 64 };
    size_t length = 0;
    for (; length < text.length && length < MAX_KEY_BYTES; length++) {
        char c = text.text[length];
        if (!ascii_is_letter(c) && c != '_' && c != '@' &&
            (length == 0 || (!ascii_is_digit(c) && c != '.' && c != '-'))) {
            return c == ':' || c == '=' ? length : 0;
        }
    }
    return 0;
}

static size_t field_length(Slice text, char separator) {
    return separator == ' ' ? word_length(text) : slice_find(text, 0, separator);
}

// Takes a value, and the separator after it, off the text.
static Slice take_value(Slice *text, char separator) {
    char first = slice_first(*text);
    Slice value = {text->text, field_length(*text, separator)};
    size_t end = value.length;
    if (first == '"' || first == '[') {
        char closer = first == '"' ? '"' : ']';
        for (end = 1; end < text->length && text->text[end] != closer; end++) {
            end += text->text[end] == '\\' && end + 1 < text->length;
        }
        value = (Slice){text->text + 1, end - 1};
        end += field_length(slice_after(*text, end), separator);
    } else if (separator == ' ' && date_may_match(value) && date_length(*text) > 0) {
        end = value.length = date_length(*text);
    }
    *text = slice_after(*text, end + (end < text->length));
    return slice_trim(value);
}

static void add_pair(Record *record, size_t *key_bytes, Slice key, Slice value) {
    if (key.length <= RECORD_KEY_BYTES - *key_bytes) {
        memcpy(record->keys + *key_bytes, key.text, key.length);
        row_add_cell(&record->names, *key_bytes, key.length);
        row_add_cell(&record->values, (size_t)(value.text - record->values.text), value.length);
        *key_bytes += key.length;
    }
}

size_t log_fields_split_pairs(Slice line, uint64_t number, char separator, Record *record) {
    row_begin(&record->names, record->keys, number);
    row_begin(&record->values, line.text, number);
    size_t key_bytes = 0;
    size_t tight = 0;
    for (Slice rest = slice_trim(line); rest.length > 0; rest = slice_trim(rest)) {
        Slice key = {rest.text, key_length(rest)};
        if (key.length == 0) {
            Slice field = take_value(&rest, separator);
            if (key_bytes == 0 && date_is_any(field)) {
                add_pair(record, &key_bytes, slice_of("date"), field);
                tight++;
            }
            continue;
        }
        rest = slice_after(rest, key.length + 1);
        bool is_spaced = slice_first(rest) == ' ';
        if (is_spaced && key.text[key.length] == ':' &&
            (separator != ' ' || key_length(slice_trim(rest)) == 0)) {
            rest = slice_after(rest, 1);
        }
        tight += !is_spaced;
        add_pair(record, &key_bytes, key, take_value(&rest, separator));
    }
    return tight;
}

static Slice through(const Row *row, size_t first, size_t last) {
    Slice begin = row_cell(row, first);
    Slice end = row_cell(row, last < row->count ? last : row->count - 1);
    return (Slice){begin.text, (size_t)(end.text - begin.text) + end.length};
}

static bool can_widen(const Row *row, size_t index) {
    return index + 1 < row->count && row->count <= MAX_ROW_CELLS &&
           !log_fields_is_in(row, index, '"') && !log_fields_is_in(row, index, '[');
}

void log_fields_join_time(Row *row, size_t index, const char *format) {
    if (!can_widen(row, index)) {
        return;
    }
    Slice rest = through(row, index, row->count);
    size_t last = index;
    for (const char *at = format; at && *at; at++) {
        last += at[0] == ' ' && at[1] != ' ';
    }
    size_t length = format ? through(row, index, last).length : date_length(rest);
    if (length > 0) {
        row_set_cell(row, index, (Slice){rest.text, length});
    }
}

Slice log_fields_unwrapped(Slice cell) {
    size_t equals = ascii_is_letter(slice_first(cell)) ? slice_find(cell, 0, '=') : cell.length;
    if (equals < cell.length) {
        cell = slice_after(cell, equals + 1);
    } else if (!slice_skip_byte(&cell, '(')) {
        return cell;
    }
    if ((slice_skip_byte(&cell, '"') && cell.length > 0) ||
        (cell.length > 0 && cell.text[cell.length - 1] == ')')) {
        cell.length--;
    }
    return cell;
}

static Slice without_closer(Slice cell) {
    cell.length -= cell.length > 0 && cell.text[cell.length - 1] == ')';
    return cell;
}

bool log_fields_is_unit(Slice cell) {
    Unit unit =
        ascii_is_digit(slice_first(cell)) ? UNIT_NONE : number_unit_named(without_closer(cell));
    return unit != UNIT_NONE && unit <= UNIT_S;
}

bool log_fields_unwrap_duration(Row *row, size_t index, bool keeps_unit) {
    if (index >= row->count || index >= MAX_ROW_CELLS) {
        return false;
    }
    bool has_unit = can_widen(row, index) && log_fields_is_unit(row_cell(row, index + 1));
    row_set_cell(row, index, log_fields_unwrapped(row_cell(row, index)));
    if (has_unit && keeps_unit) {
        row_set_cell(row, index, without_closer(through(row, index, index + 1)));
    }
    return has_unit;
}
