// Logs whose fields have a fixed order, which the table of formats gives as a pattern.
#ifndef STEPPOOL_API_TRACE_FORMATS_LOG_PATTERN_H
#define STEPPOOL_API_TRACE_FORMATS_LOG_PATTERN_H

#include "api/trace/formats/layout.h"

// The format that a line shows, or NULL. `row` is room to work in.
const TraceFormat *log_pattern_recognize(Slice line, Row *row);

bool log_pattern_init_layout(Layout *layout, const TraceFormat *format, const TraceOptions *options,
                             Problem *problem);

// Points the layout at this line's fields. False if the line does not fit the pattern.
bool log_pattern_locate(Layout *layout, Row *row);

// Whether a line that does not fit was meant as a request. If not, it is one of the log's notices.
bool log_pattern_is_request(const TraceFormat *format, const Row *row);

#endif
