// Detects a trace's format from its first lines. Each line is tried as an access log, and then as a
// table's first row with each delimiter. Lines that are neither are the preamble, such as
// titles. If no line fits, the error is that of the line that came closest.
#ifndef STEPPOOL_API_TRACE_FORMATS_DETECTOR_H
#define STEPPOOL_API_TRACE_FORMATS_DETECTOR_H

#include "api/trace/formats/layout.h"
#include "api/trace/tokenizers/cells.h"

// Ready when zeroed but for the first three members and the allocator of `previous`, which the
// owner clears.
typedef struct {
    const TraceOptions *options;
    CellTokenizer *tokenizer;
    Layout *layout;
    bool is_found; // then the layout is set, and the tokenizer has its delimiter
    char delimiter;
    size_t preamble_lines;
    Buffer previous; // the last line of the preamble
    size_t best_score;
    Problem best_error; // why the likeliest line is no header
} FormatDetector;

// Takes each line until `is_found`.
bool detector_read_line(FormatDetector *detector, Slice line, uint64_t number, Problem *problem);

// Refuses a line from the top of a file that is no trace at all, such as a zip archive.
bool detector_check_signature(const FormatDetector *detector, Slice line, Problem *problem);

// Refuses an input that has no line end, unless it is an access log of one request.
bool detector_check_only_line(FormatDetector *detector, Slice line, Problem *problem);

// Says why nothing was found. Returns false.
bool detector_explain(const FormatDetector *detector, Problem *problem);

#endif
