// Files that get sent as traces but are none.
#ifndef STEPPOOL_API_TRACE_SIGNATURES_H
#define STEPPOOL_API_TRACE_SIGNATURES_H

#include "api/base/problem.h"
#include "api/trace/slice.h"

// Fails, naming the cause, if a line from the top of a file shows that it is of such a kind.
bool check_signature(Slice line, Problem *problem);

#endif
