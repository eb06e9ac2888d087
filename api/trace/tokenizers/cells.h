// The tokenizer for tables. It takes one line at a time, and copies the cells into a row. libcsv
// reads the lines with quotes; a quoted cell may go on over several lines.
#ifndef STEPPOOL_API_TRACE_TOKENIZERS_CELLS_H
#define STEPPOOL_API_TRACE_TOKENIZERS_CELLS_H

#include <csv.h>

#include "api/base/buffer.h"
#include "api/trace/tokenizers/row.h"

typedef struct {
    struct csv_parser parser;
    Buffer cells;
    Row *row;
    size_t row_bytes;
    bool in_quotes; // the row goes on in the next line
} CellTokenizer;

typedef enum {
    SPLIT_DONE,
    SPLIT_IN_QUOTES,
    SPLIT_STRAY_QUOTE, // a quote took in later lines, and did not close as a cell does
    SPLIT_NO_MEMORY,
} SplitStatus;

// Rows are written to `row`, and last until the next line.
void cells_init(CellTokenizer *tokenizer, Row *row, Allocator *allocator);
void cells_free(CellTokenizer *tokenizer);

SplitStatus cells_split_line(CellTokenizer *tokenizer, Slice line, uint64_t number);

// Splits a line as a whole row, and keeps the delimiter for later lines. False without memory.
bool cells_split_alone(CellTokenizer *tokenizer, Slice line, uint64_t number, char delimiter);

#endif
