// Recognizes files that are sent as traces but are none, such as archives, images and reports, by
// their first lines. The message says what the file is, and what to send instead.
#ifndef STEPPOOL_API_TRACE_FORMATS_SIGNATURE_H
#define STEPPOOL_API_TRACE_FORMATS_SIGNATURE_H

#include "api/base/problem.h"
#include "api/trace/values/slice.h"

// What a line from the top of a file shows it to be, or NULL.
const char *signature_of(Slice line);

// The same for what a line only suggests. A trace may have such a line above its first row.
const char *signature_suggested_by(Slice line);

// Refuses the file as one of those. Returns false.
bool signature_explain(const char *signature, Problem *problem);

#endif
