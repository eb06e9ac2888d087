// Signs that a trace is not being read as it was meant. An ambiguous one is refused; one that is
// only suspicious is noted for a warning.
#ifndef STEPPOOL_API_TRACE_DOUBTS_H
#define STEPPOOL_API_TRACE_DOUBTS_H

#include "api/trace/layout.h"
#include "api/trace/rollover.h"

// None when zeroed.
typedef struct {
    uint64_t sizes_line;     // of a log's first task, if it ends in what may be two sizes
    uint64_t seconds_line;   // of a log's first task, if its duration looks like nginx's seconds
    size_t transaction_rows; // tasks that JMeter's transaction controllers wrote
    uint64_t join_line;      // of the first header that follows a task
    size_t tasks_before_join;
    bool runs_overlap; // relative times begin again at that header
    Rollover rollover;
    int doubtful_epoch_year; // of the first task, if its time may only look like a Unix time
} Doubts;

// Judges the choice of columns by the first task, whose row has been read without a fault.
bool doubts_check_first_task(Doubts *doubts, const Layout *layout, const Row *row, TimedTask task,
                             const TraceOptions *options, Problem *problem);

// After the last row, with the tasks still in input order.
void doubts_check_all_tasks(Doubts *doubts, const Layout *layout, const TimedTask *tasks,
                            size_t count);

#endif
