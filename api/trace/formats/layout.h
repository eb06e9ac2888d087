// Which columns of a trace hold a task's start, end and duration. For a table, the options decide
// first, then the table of formats, then the names in the header. If two columns are equally
// likely, the table is refused and the message asks for an option.
#ifndef STEPPOOL_API_TRACE_FORMATS_LAYOUT_H
#define STEPPOOL_API_TRACE_FORMATS_LAYOUT_H

#include "api/trace/formats/format.h"
#include "api/trace/values/column.h"

// How much a row looks like the first of a table.
typedef enum {
    MATCH_NONE,
    MATCH_PARTIAL, // it names a time or a duration
    MATCH_HEADER,  // it names both
    MATCH_DATA,    // it holds both, at the positions that the options give
} HeaderMatch;

// Two of start, end and duration are present. All three are while the duration's unit is unknown:
// the first task then shows whether its cells carry their own.
typedef struct {
    const TraceFormat *format; // NULL until it is known
    char separator;            // of cells or fields
    Column start;
    Column end;
    Column duration;
    Column selector; // says whether a row is a request
    Column filter;   // for the option `where`
    Column outcome;  // a success flag or a status
    Column endpoint; // a path, a URL, a request line or a label
    Column message;  // these three are JMeter's
    Column thread;
    Column pause;
    Column redundant_end; // an end that only serves to check the duration
    Column other_time; // present if the start was chosen by a name that would suit a duration too
    bool outcome_is_flag;
    bool has_latencies;
    bool has_header;
    bool has_statistic;   // a name is that of a rate, a mean or a percentile
    bool has_spans;       // the names are those of an export of spans, in no known format
    bool has_sample_rate; // a name says how many requests a row stands for
    bool has_bare_time;   // an access log's time is not in brackets
    size_t width;         // cells in the first row
    size_t named_width;   // up to its last that is not empty
} Layout;

// The column that places a task in time.
static inline Column *layout_stamp(const Layout *layout) {
    return (Column *)(layout->start.present ? &layout->start : &layout->end); // as strchr does
}

// The column that gives a task's length, by itself or with the stamp.
static inline Column *layout_length(const Layout *layout) {
    return (Column *)(layout->duration.present ? &layout->duration : &layout->end);
}

// Lays out a table that begins with this row, or records with these names. On failure, the layout
// stays as it was, and `match` says whether to look further.
bool layout_from_row(Layout *layout, const TraceFormat *format, const Row *row,
                     const TraceOptions *options, HeaderMatch *match, Problem *problem);

// Whether a later row is a header, as where files were joined.
static inline bool layout_is_header(const Layout *layout, const Row *row) {
    const Column *stamp = layout_stamp(layout);
    return !ascii_is_digit(slice_first(row_cell(row, stamp->index))) && layout->has_header &&
           column_find_by_name(row, slice_of(stamp->name)).present;
}

// Finds the same columns in such a header.
bool layout_follow_header(Layout *layout, const Row *row, Problem *problem);

// Finds the same columns among a record's names. False if the record has no length.
bool layout_follow_record(Layout *layout, const Row *names);

// Makes one cell each of a log's time and its duration, which may have spaces in them.
void layout_join_fields(const Layout *layout, Row *row, const TraceOptions *options);

// These apply an option to a layout that was made without a header.
bool layout_apply_stamp(Layout *layout, Stamp stamp, Problem *problem);
bool layout_filter_by_position(Layout *layout, const TraceOptions *options, Problem *problem);
bool layout_column_by_position(Column *column, Slice given, const char *option, Problem *problem);

// Whether a cell holds a time or a duration, and so is no column's name.
bool layout_is_value(Slice cell, const TraceOptions *options);

#endif
