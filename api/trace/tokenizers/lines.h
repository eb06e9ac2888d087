// Cuts a stream into lines, which end in LF, CRLF or CR, however its pieces were cut. A line is
// copied only if it crosses from one piece into the next.
#ifndef STEPPOOL_API_TRACE_TOKENIZERS_LINES_H
#define STEPPOOL_API_TRACE_TOKENIZERS_LINES_H

#include "api/base/buffer.h"
#include "api/trace/tokenizers/row.h"

// Ready when zeroed but for the allocator of `held`, which the owner checks and clears.
typedef struct {
    Buffer held;     // a line that began in an earlier piece
    uint64_t number; // of the line that was last returned, from 1
    Slice rest;
    const char *next_lf; // at or after the start of `rest`, or its end
    const char *next_cr; // likewise
    bool after_cr;
} Lines;

// The piece is borrowed until lines_next returns false.
void lines_feed(Lines *lines, Slice piece);

// The next whole line, without its end. It lasts until the next call. A line of more than
// MAX_ROW_BYTES may be returned before its end, and nothing may be read after it.
bool lines_next(Lines *lines, Slice *line);

// After the last piece: a last line that has no end.
bool lines_last(Lines *lines, Slice *line);

#endif
