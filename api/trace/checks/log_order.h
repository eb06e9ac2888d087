// A server writes a request's line when it ends, so the ends in a log are in order. If they are not
// as the options have it read, but would be in another reading, then the options are wrong.
#ifndef STEPPOOL_API_TRACE_CHECKS_LOG_ORDER_H
#define STEPPOOL_API_TRACE_CHECKS_LOG_ORDER_H

#include "api/trace/endpoints.h"

// Nothing is wrong when zeroed.
typedef struct {
    size_t early_ends;      // lines that end before the line above
    bool fits_other_stamp;  // they would be in order with starts taken for ends, or the reverse
    bool fits_shorter_unit; // or with durations 1,000 times shorter
} LogOrder;

// The tasks are packed, in input order, and at their stamps.
LogOrder log_order_check(const TimedTask *tasks, size_t count, bool stamps_are_ends);

#endif
