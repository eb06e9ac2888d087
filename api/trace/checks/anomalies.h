// Looks for signs that a trace is not read as it was meant. The first task is checked at once,
// and the rest after the last row. An ambiguous trace is refused. What is only suspicious is stored
// as data, from which warnings.c writes a warning.
#ifndef STEPPOOL_API_TRACE_CHECKS_ANOMALIES_H
#define STEPPOOL_API_TRACE_CHECKS_ANOMALIES_H

#include "api/trace/checks/log_order.h"
#include "api/trace/checks/rollover.h"
#include "api/trace/checks/summary.h"
#include "api/trace/formats/layout.h"
#include "api/trace/sort.h"

// None when zeroed.
typedef struct {
    uint64_t sizes_line;     // of a log's first task, if it ends in what may be two sizes
    uint64_t size_line;      // likewise, if its duration stands where a size would
    uint64_t seconds_line;   // of a log's first task, if its duration looks like nginx's seconds
    size_t transaction_rows; // JMeter's, whose requests may be tasks too
    uint64_t other_records;  // that lack a duration, and were taken for other messages
    uint64_t join_line;      // of the first header that follows a task
    size_t tasks_before_join;
    bool runs_overlap; // relative times begin again at that header
    Rollover rollover;
    int suspect_epoch_year; // of the first task, if its time may only look like a Unix time
    Spacing spacing;
    int64_t sample_micros; // how far apart the rows are, if they may be samples of a metric
    LogOrder order;
    enum { LENGTHS_LIKELY, LENGTHS_TOO_LONG, LENGTHS_TOO_SHORT } lengths; // for requests
    TimeRange stamps;                                                     // if they are unlikely
} Anomalies;

// Judges the choice of columns by the first task, whose row has been read without an error.
bool anomalies_check_first_task(Anomalies *anomalies, const Layout *layout, const Row *row,
                                TimedTask task, const TraceOptions *options, Problem *problem);

// After the last row, with the tasks still in input order.
bool anomalies_check_all_tasks(Anomalies *anomalies, const Layout *layout, const TimedTask *tasks,
                               size_t count, const TraceOptions *options, Problem *problem);

#endif
