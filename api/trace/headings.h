// What the name of a column says about it.
#ifndef STEPPOOL_API_TRACE_HEADINGS_H
#define STEPPOOL_API_TRACE_HEADINGS_H

#include "api/trace/numbers.h"

typedef enum { ROLE_START, ROLE_END, ROLE_DURATION, ROLE_NONE, ROLE_COUNT = ROLE_NONE } Role;

typedef struct {
    Role role;
    Unit unit;
    bool is_vague;        // a start only if nothing else places the task
    bool is_latency;      // a duration as someone waiting for the answer saw it
    bool is_submission;   // a start that comes before any wait in a queue
    bool may_be_duration; // a start whose name, like time_ms or queued_ms, would suit one too
} Heading;

Heading read_heading(Slice name);

// Equal but for letter case, spaces and punctuation.
bool same_name(Slice a, Slice b);

#endif
