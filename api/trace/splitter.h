// Turns the lines of a table into rows, with libcsv.
#ifndef STEPPOOL_API_TRACE_SPLITTER_H
#define STEPPOOL_API_TRACE_SPLITTER_H

#include <csv.h>

#include "api/base/buffer.h"
#include "api/trace/row.h"

typedef struct {
    struct csv_parser parser;
    Buffer cells;
    Row *row;
    size_t row_bytes;
    bool in_quotes; // the row goes on in the next line
} Splitter;

typedef enum {
    SPLIT_DONE,
    SPLIT_IN_QUOTES,
    SPLIT_STRAY_QUOTE, // a quote took in later lines, and did not close as a cell does
    SPLIT_NO_MEMORY,
} Split;

// Rows are written to `row`, and last until the next line.
void splitter_init(Splitter *splitter, Row *row, Allocator *allocator);
void splitter_free(Splitter *splitter);

Split split_line(Splitter *splitter, Slice line, uint64_t number);

// Splits a line as a whole row, and keeps the delimiter for later lines. False without memory.
bool split_alone(Splitter *splitter, Slice line, uint64_t number, char delimiter);

#endif
