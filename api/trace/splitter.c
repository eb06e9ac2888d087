#include "api/trace/splitter.h"

enum { CELL_BLOCK_BYTES = 1024 };

void splitter_init(Splitter *splitter, Row *row, Allocator *allocator) {
    *splitter = (Splitter){.cells = {.allocator = allocator}, .row = row};
    csv_init(&splitter->parser, 0);
    csv_set_blk_size(&splitter->parser, CELL_BLOCK_BYTES);
}

void splitter_free(Splitter *splitter) {
    csv_free(&splitter->parser);
    buffer_free(&splitter->cells);
}

static void on_cell(void *bytes, size_t length, void *context) {
    Splitter *splitter = context;
    Slice cell = slice_trim((Slice){bytes, length});
    size_t offset = splitter->cells.length;
    row_add_cell(splitter->row, offset, cell.length);
    splitter->cells.length += cell.length;
    memcpy(splitter->cells.bytes + offset, cell.text, cell.length);
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    ((Splitter *)context)->in_quotes = false;
}

static bool parse(Splitter *splitter, Slice text) {
    return csv_parse(&splitter->parser, text.text, text.length, on_cell, on_row, splitter) ==
           text.length;
}

// The row's cells are no longer than its lines. libcsv takes as much again for the longest cell,
// from malloc, so that is reserved here too and never touched: the allocator counts it.
static bool reserve_cells(Splitter *splitter) {
    size_t needed = 2 * splitter->row_bytes + CELL_BLOCK_BYTES;
    return needed <= splitter->cells.capacity ||
           buffer_reserve(&splitter->cells, needed - splitter->cells.length);
}

Split split_line(Splitter *splitter, Slice line, uint64_t number) {
    // A loose quote within a line is harmless, but one that spans lines would swallow rows.
    csv_set_opts(&splitter->parser, CSV_REPALL_NL | (splitter->in_quotes ? CSV_STRICT : 0));
    if (!splitter->in_quotes) {
        splitter->cells.length = splitter->row_bytes = 0;
        splitter->row->count = splitter->row->width = 0;
        splitter->row->line = number;
    }
    splitter->in_quotes = true;
    splitter->row_bytes += line.length + 1;
    if (splitter->row_bytes > MAX_ROW_BYTES + 1) {
        return SPLIT_STRAY_QUOTE;
    }
    if (!reserve_cells(splitter)) {
        return SPLIT_NO_MEMORY;
    }
    if (!parse(splitter, line) || !parse(splitter, slice_of("\n"))) {
        return csv_error(&splitter->parser) == CSV_EPARSE ? SPLIT_STRAY_QUOTE : SPLIT_NO_MEMORY;
    }
    splitter->row->text = splitter->cells.bytes;
    return splitter->in_quotes ? SPLIT_IN_QUOTES : SPLIT_DONE;
}

bool split_alone(Splitter *splitter, Slice line, uint64_t number, char delimiter) {
    csv_set_delim(&splitter->parser, (unsigned char)delimiter);
    Split split = split_line(splitter, line, number);
    csv_fini(&splitter->parser, NULL, NULL, NULL);
    splitter->in_quotes = false;
    return split != SPLIT_NO_MEMORY;
}
