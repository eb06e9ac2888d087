// Finds where a trace's rows begin, below any titles, and how they are laid out.
#ifndef STEPPOOL_API_TRACE_OPENING_H
#define STEPPOOL_API_TRACE_OPENING_H

#include "api/trace/layout.h"
#include "api/trace/splitter.h"

#define USE_DATA_BINARY "curl -d and --data strip them: use curl --data-binary @FILE."

// Ready when zeroed but for the first three members and the allocator of `previous`, which the
// owner clears.
typedef struct {
    const TraceOptions *options;
    Splitter *splitter;
    Layout *layout;
    bool is_found; // then the layout is set, and the splitter has its delimiter
    char delimiter;
    size_t titles;
    Buffer previous; // the last title
    size_t best_score;
    Problem best_miss; // why the likeliest title is no header
} Opening;

// Takes each line until `is_found`.
bool opening_read(Opening *opening, Slice line, uint64_t number, Problem *problem);

// Refuses a line from the top of a file that is no trace at all, such as a zip archive.
bool opening_check_signature(const Opening *opening, Slice line, Problem *problem);

// Refuses a body that has no line end, unless it is an access log of one request.
bool opening_check_only_line(Opening *opening, Slice line, Problem *problem);

// Says why nothing was found. Returns false.
bool opening_explain(const Opening *opening, Problem *problem);

#endif
