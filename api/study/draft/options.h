// The options of a draft. They say how the service was set up while it was recorded.
#ifndef STEPPOOL_API_STUDY_DRAFT_OPTIONS_H
#define STEPPOOL_API_STUDY_DRAFT_OPTIONS_H

#include "api/base/fields.h"

// Each value is in `number`. The trace's options borrow from the parameters.
typedef struct {
    Value threads;
    Value connections;
    Value connection_share;
    Value cores;
    Value cpu_share;
    Value timeout_millis;
    Value retries;
    Value seed;
    Parameter of_trace[MAX_QUERY_PARAMETERS];
    size_t of_trace_count;
} DraftOptions;

bool draft_options_read(DraftOptions *options, Parameters parameters, Problem *problem);

#endif
