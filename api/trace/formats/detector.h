// Detects the format of a table or a log from its first lines. Each line is tried as a known log,
// as an access log, as a table's first row with each delimiter, as keys with values, and as fields
// between spaces. Lines that are none of these are the preamble, such as titles. If no line fits,
// the error is that of the line that came closest.
#ifndef STEPPOOL_API_TRACE_FORMATS_DETECTOR_H
#define STEPPOOL_API_TRACE_FORMATS_DETECTOR_H

#include "api/trace/checks/summary.h"
#include "api/trace/formats/layout.h"
#include "api/trace/tokenizers/cells.h"

// Ready when zeroed but for the first four members and the allocators of the buffers, which the
// owner clears.
typedef struct {
    const TraceOptions *options;
    CellTokenizer *tokenizer; // its row is the record's values
    Record *record;
    Layout *layout;

    bool is_found;             // then the layout is set, and the tokenizer has its delimiter
    bool line_is_row;          // the line that showed the format has yet to be read
    Buffer first_pairs;        // a title may have keys too, so such a line waits for a second
    uint64_t first_pairs_line; // if not 0 once the format is found, it has yet to be read too

    size_t preamble_lines;
    Buffer previous; // the last line of the preamble
    uint64_t previous_line;
    size_t best_score;
    Problem best_error;    // why the likeliest line is no header
    const char *signature; // what the preamble suggests that the file is
    Spacing spacing;       // of the times that begin its lines
} FormatDetector;

// Takes each line until `is_found`.
bool detector_read_line(FormatDetector *detector, Slice line, uint64_t number, Problem *problem);

// Refuses a line that is too long, if it shows that the file is no trace at all.
bool detector_check_long_line(const FormatDetector *detector, Slice line, Problem *problem);

// Refuses an input that has no line end, unless it is a log of one request.
bool detector_check_only_line(FormatDetector *detector, Slice line, Problem *problem);

// After the last line, if nothing was found: settles for a single line of keys, or else says why
// there is no format.
bool detector_finish(FormatDetector *detector, Problem *problem);

#endif
