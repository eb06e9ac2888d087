// A line or a row of a trace, cut into cells. It borrows its text.
#ifndef STEPPOOL_API_TRACE_TOKENIZERS_ROW_H
#define STEPPOOL_API_TRACE_TOKENIZERS_ROW_H

#include <stdint.h>

#include "api/trace/values/slice.h"

enum { MAX_ROW_BYTES = 1 << 20, MAX_ROW_CELLS = 1000 };

typedef struct {
    const char *text;
    uint64_t line; // where the row begins, from 1
    size_t width;  // with the empty cells at its end
    size_t count;  // up to the last cell that is not empty, so 0 for a blank row
    struct {
        uint32_t offset;
        uint32_t length;
    } cells[MAX_ROW_CELLS];
} Row;

enum { RECORD_KEY_BYTES = 4096 };

// A row whose cells carry their own names, as a JSON object's do.
typedef struct {
    Row names;
    Row values;
    char keys[RECORD_KEY_BYTES]; // the text of the names of a log's line
} Record;

static inline void row_begin(Row *row, const char *text, uint64_t line) {
    row->text = text;
    row->line = line;
    row->width = row->count = 0;
}

// Empty past the row's end.
static inline Slice row_cell(const Row *row, size_t index) {
    if (index >= row->count || index >= MAX_ROW_CELLS) {
        return (Slice){"", 0};
    }
    return (Slice){row->text + row->cells[index].offset, row->cells[index].length};
}

// Cells past MAX_ROW_CELLS are counted, but read as empty.
static inline void row_add_cell(Row *row, size_t offset, size_t length) {
    size_t index = row->width++;
    if (index < MAX_ROW_CELLS) {
        row->cells[index].offset = (uint32_t)offset;
        row->cells[index].length = (uint32_t)length;
    }
    if (length > 0) {
        row->count = index + 1;
    }
}

// The cell must exist, and the slice must lie in the row's text.
static inline void row_set_cell(Row *row, size_t index, Slice cell) {
    row->cells[index].offset = (uint32_t)(cell.text - row->text);
    row->cells[index].length = (uint32_t)cell.length;
}

#endif
