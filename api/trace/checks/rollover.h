// Times that lack their date begin again each midnight, and likewise in other cycles. This puts
// them back on one line, by the order of their rows.
#ifndef STEPPOOL_API_TRACE_CHECKS_ROLLOVER_H
#define STEPPOOL_API_TRACE_CHECKS_ROLLOVER_H

#include "core/sim/recording.h"

typedef enum {
    ROLLOVER_NONE,
    ROLLOVER_FOLLOWED,
    ROLLOVER_UNCLEAR, // the times jump, but do not show how; they stay in one cycle
} Rollover;

// The tasks are in input order. A cycle of 0 is none.
Rollover rollover_unwrap(TimedTask *tasks, size_t count, int64_t cycle_micros);

#endif
