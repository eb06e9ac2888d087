// Fills a draft from a recording: rates from its busiest stretch, and times from around that.
#ifndef STEPPOOL_API_STUDY_DRAFT_TRACE_FROM_TRACE_H
#define STEPPOOL_API_STUDY_DRAFT_TRACE_FROM_TRACE_H

#include "api/study/draft/draft.h"
#include "api/trace/trace.h"

// Finishes a trace that has been fed.
bool draft_from_trace(Draft *draft, TraceReader *reader, Problem *problem);

#endif
