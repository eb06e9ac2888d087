// Which kind of trace this is, and which of its columns matter.
#ifndef STEPPOOL_API_TRACE_LAYOUT_H
#define STEPPOOL_API_TRACE_LAYOUT_H

#include "api/trace/choice.h"

// Two of start, end and duration are present. All three are while the duration's unit is unknown:
// the first task then shows whether its cells carry their own.
typedef struct {
    Format format;
    Column start;
    Column end;
    Column duration;
    Column metric;     // k6's name for what a row measures
    Column filter;     // for the option `where`
    Column outcome;    // a success flag or a status
    Column message;    // JMeter's responseMessage
    Column spare_end;  // an end that only serves to check the duration
    Column other_time; // present if the start was chosen by a name that would suit a duration too
    bool outcome_is_flag;
    bool has_latencies;
    bool has_header;
    size_t width;       // cells in the first row
    size_t named_width; // up to its last that is not empty
} Layout;

// The column that places a task in time.
static inline Column *layout_stamp(const Layout *layout) {
    return (Column *)(layout->start.present ? &layout->start : &layout->end); // as strchr does
}

// Lays out a table that begins with this row. On failure, `fit` says whether to look further.
bool layout_from_row(Layout *layout, const Row *row, const TraceOptions *options, Fit *fit,
                     Problem *problem);

// Whether a later row is a header, as where files were joined.
static inline bool layout_is_header(const Layout *layout, const Row *row) {
    const Column *stamp = layout_stamp(layout);
    return !is_digit(slice_first(row_cell(row, stamp->index))) && layout->has_header &&
           column_named(row, slice_of(stamp->name)).present;
}

// Finds the same columns in such a header.
bool layout_follow_header(Layout *layout, const Row *row, Problem *problem);

#endif
