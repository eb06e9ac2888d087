#include "api/trace/tokenizers/cells.h"

#include <assert.h>

#include "api/trace/tokenizers/log_fields.h"

enum { CELL_BLOCK_BYTES = 1024 };

void cells_init(CellTokenizer *tokenizer, Row *row, Allocator *allocator) {
    *tokenizer = (CellTokenizer){.cells = {.allocator = allocator}, .row = row};
    csv_init(&tokenizer->parser, 0);
    csv_set_blk_size(&tokenizer->parser, CELL_BLOCK_BYTES);
}

void cells_free(CellTokenizer *tokenizer) {
    csv_free(&tokenizer->parser);
    buffer_free(&tokenizer->cells);
}

static void on_cell(void *bytes, size_t length, void *context) {
    CellTokenizer *tokenizer = context;
    Slice cell = slice_trim((Slice){bytes, length});
    size_t offset = tokenizer->cells.length;
    row_add_cell(tokenizer->row, offset, cell.length);
    tokenizer->cells.length += cell.length;
    memcpy(tokenizer->cells.bytes + offset, cell.text, cell.length);
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    ((CellTokenizer *)context)->in_quotes = false;
}

static bool parse(CellTokenizer *tokenizer, Slice text) {
    return csv_parse(&tokenizer->parser, text.text, text.length, on_cell, on_row, tokenizer) ==
           text.length;
}

// The row's cells are no longer than its lines. libcsv takes as much again for the longest cell,
// from malloc, so that is reserved here too and never touched: the allocator counts it.
static bool reserve_cells(CellTokenizer *tokenizer) {
    size_t needed = 2 * tokenizer->row_bytes + CELL_BLOCK_BYTES;
    return needed <= tokenizer->cells.capacity ||
           buffer_reserve(&tokenizer->cells, needed - tokenizer->cells.length);
}

static bool is_plain(Slice line) {
    return slice_trim(line).length > 0 && !memchr(line.text, '"', line.length);
}

// With no quote, every delimiter ends a cell. That is so in most lines, and halves their time.
static SplitStatus split_plain(CellTokenizer *tokenizer, Slice line, uint64_t number) {
    Slice copy = {memcpy(tokenizer->cells.bytes, line.text, line.length), line.length};
    log_fields_split_at(copy, number, (char)csv_get_delim(&tokenizer->parser), tokenizer->row);
    return SPLIT_DONE;
}

SplitStatus cells_split_line(CellTokenizer *tokenizer, Slice line, uint64_t number) {
    // A loose quote within a line is harmless, but one that spans lines would swallow rows.
    csv_set_opts(&tokenizer->parser, CSV_REPALL_NL | (tokenizer->in_quotes ? CSV_STRICT : 0));
    if (!tokenizer->in_quotes) {
        tokenizer->cells.length = tokenizer->row_bytes = 0;
        tokenizer->row->count = tokenizer->row->width = 0;
        tokenizer->row->line = number;
    }
    tokenizer->row_bytes += line.length + 1;
    if (tokenizer->row_bytes > MAX_ROW_BYTES + 1) {
        return SPLIT_STRAY_QUOTE;
    }
    if (!reserve_cells(tokenizer)) {
        return SPLIT_NO_MEMORY;
    }
    if (!tokenizer->in_quotes && is_plain(line)) {
        return split_plain(tokenizer, line, number);
    }
    tokenizer->in_quotes = true;
    if (!parse(tokenizer, line) || !parse(tokenizer, slice_of("\n"))) {
        return csv_error(&tokenizer->parser) == CSV_EPARSE ? SPLIT_STRAY_QUOTE : SPLIT_NO_MEMORY;
    }
    tokenizer->row->text = tokenizer->cells.bytes;
    return tokenizer->in_quotes ? SPLIT_IN_QUOTES : SPLIT_DONE;
}

bool cells_split_alone(CellTokenizer *tokenizer, Slice line, uint64_t number, char delimiter) {
    assert(!tokenizer->in_quotes);
    csv_set_delim(&tokenizer->parser, (unsigned char)delimiter);
    SplitStatus split = cells_split_line(tokenizer, line, number);
    csv_fini(&tokenizer->parser, NULL, NULL, NULL);
    tokenizer->in_quotes = false;
    return split != SPLIT_NO_MEMORY;
}
