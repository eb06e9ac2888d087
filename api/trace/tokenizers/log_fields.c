#include "api/trace/tokenizers/log_fields.h"

#include <assert.h>

static bool is_escaped(Slice line, size_t at) {
    size_t backslashes = 0;
    while (backslashes < at && line.text[at - backslashes - 1] == '\\') {
        backslashes++;
    }
    return backslashes % 2 == 1;
}

// Old servers do not escape quotes, so a closing one must also end its field.
static size_t find_closing_quote(Slice line, size_t from) {
    size_t at = slice_find(line, from, '"');
    while (at + 1 < line.length && (!ascii_is_blank(line.text[at + 1]) || is_escaped(line, at))) {
        at = slice_find(line, at + 1, '"');
    }
    return at;
}

void log_fields_split(Slice line, uint64_t number, Row *row) {
    assert(line.length <= MAX_ROW_BYTES + 1);
    row->text = line.text;
    row->line = number;
    row->width = 0;
    for (size_t at = 0; at < line.length; at++) {
        char first = line.text[at];
        if (ascii_is_blank(first)) {
            continue;
        }
        size_t begin = first == '"' || first == '[' ? at + 1 : at;
        size_t close = first == '"'   ? find_closing_quote(line, begin)
                       : first == '[' ? slice_find(line, begin, ']')
                                      : at;
        for (at = close; at < line.length && !ascii_is_blank(line.text[at]); at++) {
            if (line.text[at] == '"' && line.text[at - 1] == '=' && at > close) {
                at = find_closing_quote(line, at + 1) - 1; // as in agent="a b"
                at += at + 1 < line.length;
            }
        }
        row_add_cell(row, begin, (first == '"' || first == '[' ? close : at) - begin);
    }
    row->count = row->width;
}
