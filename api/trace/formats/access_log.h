// Access logs in the style that Tomcat, Apache and nginx share. They have no header, so each line
// is searched for its fields: the time is in brackets or comes first, the status follows the
// request, and the duration is last unless an option says otherwise.
#ifndef STEPPOOL_API_TRACE_FORMATS_ACCESS_LOG_H
#define STEPPOOL_API_TRACE_FORMATS_ACCESS_LOG_H

#include "api/trace/formats/layout.h"

bool access_log_recognize(const Row *row, const TraceOptions *options);

// Whether the line is several, whose line ends were lost.
bool access_log_has_joined_lines(Slice line);

bool access_log_init_layout(Layout *layout, const Row *row, const TraceOptions *options,
                            Problem *problem);

// Points the layout at this line's fields, which move when one of them has spaces. A failure is a
// bad row. `problem` may be NULL.
bool access_log_locate(Layout *layout, Row *row, const TraceOptions *options, Problem *problem);

// Refuses a line that ends in several fields like rt=0.012, unless the options choose one. It must
// come before access_log_locate, which takes the name off.
bool access_log_check_named_numbers(const Row *row, const TraceOptions *options, Problem *problem);

// Whether two integers follow the last quoted field, as Apache's combinedio writes its byte counts.
bool access_log_may_end_in_sizes(const Row *row);

// After access_log_locate: whether the duration is where most formats have the reply's size.
bool access_log_may_end_in_size(const Layout *layout, const Row *row);

// Refuses a log's line if the options name a column for its time, as only a table's can.
bool access_log_check_options(const Row *row, const TraceOptions *options, Problem *problem);

// Asks for whichever of durationUnit and stamp is missing. Returns false.
bool access_log_explain_missing_option(const Layout *layout, const Row *row, bool needs_unit,
                                       Problem *problem);

#endif
