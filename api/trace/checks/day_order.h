// In 01/02/2024, either number may be the month. Such dates are taken day first until one, such as
// 13/02/2024, can be read in only one way. If that is month first, the tasks so far are corrected.
#ifndef STEPPOOL_API_TRACE_CHECKS_DAY_ORDER_H
#define STEPPOOL_API_TRACE_CHECKS_DAY_ORDER_H

#include "api/trace/formats/layout.h"

// Ready when zeroed.
typedef struct {
    bool is_settled;
    bool is_in_doubt; // the tasks so far depend on the order
    bool has_offsets; // which may have moved them to another day, so they cannot be corrected
    Problem doubt;    // asks for the option that settles it
} DayOrderCheck;

// Before each row is read, until `is_settled`. The tasks are packed, and at their stamps.
bool day_order_follow(DayOrderCheck *check, Layout *layout, const Row *row, TimedTask *tasks,
                      size_t count, Problem *problem);

// Refuses the trace if its order is still in doubt.
bool day_order_check(const DayOrderCheck *check, Problem *problem);

#endif
