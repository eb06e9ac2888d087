// What the name of a column says about it: its role in a task, and its unit. A name is matched as a
// known stem with optional prefixes and suffixes, as in task_start_time_ms.
#ifndef STEPPOOL_API_TRACE_VALUES_COLUMN_NAME_H
#define STEPPOOL_API_TRACE_VALUES_COLUMN_NAME_H

#include "api/trace/values/number.h"

typedef enum { ROLE_START, ROLE_END, ROLE_DURATION, ROLE_NONE, ROLE_COUNT = ROLE_NONE } Role;

typedef struct {
    Role role;
    Unit unit;
    bool is_fallback;     // a start only if nothing else places the task
    bool is_plain_time;   // taken as a start, though its name does not say so
    bool is_latency;      // a duration as someone waiting for the answer saw it
    bool is_submission;   // a start that comes before any wait in a queue
    bool may_be_duration; // a start whose name, like time_ms or queued_ms, would suit one too
} ColumnName;

ColumnName column_name_parse(Slice name);

// Equal but for letter case, spaces and punctuation.
bool column_name_equals(Slice a, Slice b);

#endif
