// Turns the rows of a trace into tasks, and counts what became of each.
#ifndef STEPPOOL_API_TRACE_COLLECTOR_H
#define STEPPOOL_API_TRACE_COLLECTOR_H

#include "api/trace/doubts.h"
#include "core/sim/recording.h"

// Ready when zeroed but for the first two members, and the layout before the first row.
typedef struct {
    Allocator *allocator;
    const TraceOptions *options;
    Layout layout;
    ARRAY(TimedTask) tasks; // in input order, each at its stamp, which may be its end
    double total_micros;
    uint64_t filtered_rows;
    uint64_t skipped_rows;
    uint64_t failed_rows;
    Problem first_skipped;
    Doubts doubts;
} Collector;

bool collect_table_row(Collector *collector, const Row *row, Problem *problem);
bool collect_log_row(Collector *collector, Row *row, Problem *problem);

// Skips a row that `why` explains, if the options allow it.
bool collect_bad_row(Collector *collector, const Problem *why, Problem *problem);

// After the last row: there must be a task, and no number in doubt. Completes the doubts.
bool collector_finish(Collector *collector, char delimiter, Problem *problem);

#endif
