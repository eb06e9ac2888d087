// Recognizes files that are sent as traces but are none, such as archives and workbooks, by their
// first bytes. The message says what the file is and how to convert it.
#ifndef STEPPOOL_API_TRACE_FORMATS_SIGNATURE_H
#define STEPPOOL_API_TRACE_FORMATS_SIGNATURE_H

#include "api/base/problem.h"
#include "api/trace/values/slice.h"

// Fails, naming the cause, if a line from the top of a file shows that it is of such a kind.
bool signature_check(Slice line, Problem *problem);

#endif
