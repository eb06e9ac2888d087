// Turns the rows of a trace into tasks. Each row becomes a task, is filtered out as no request or
// by an option, or is bad. A bad row ends the reading, unless skipBadRows is set: then it is
// counted, and only the first one is explained.
#ifndef STEPPOOL_API_TRACE_ROW_PARSER_H
#define STEPPOOL_API_TRACE_ROW_PARSER_H

#include "api/trace/checks/anomalies.h"
#include "api/trace/checks/day_order.h"
#include "api/trace/endpoints.h"
#include "api/trace/formats/jmeter.h"

// Ready when zeroed but for the first two members, and the layout before the first row.
typedef struct {
    Allocator *allocator;
    const TraceOptions *options;
    Layout layout;
    ARRAY(TimedTask) tasks; // in input order, at their stamps, and packed with their endpoints
    EndpointTable endpoints;
    char endpoint[ENDPOINT_NAME_SIZE]; // of the row at hand
    double total_micros;
    uint64_t filtered_rows;
    uint64_t skipped_rows;
    uint64_t unanswered_rows; // a proxy's, which have no duration
    uint64_t failed_rows;
    Problem first_skipped;
    Anomalies anomalies;
    DayOrderCheck day_order;
    JmeterThreads jmeter;
} RowParser;

// For a row whose layout is in place. The next three check or find that first.
bool row_parser_add_row(RowParser *parser, const Row *row, Problem *problem);
bool row_parser_add_record(RowParser *parser, const Record *record, Problem *problem);
bool row_parser_add_table_row(RowParser *parser, const Row *row, Problem *problem);
bool row_parser_add_log_row(RowParser *parser, Row *row, Problem *problem);

// Skips a row that `why` explains, if the options allow it.
bool row_parser_add_bad_row(RowParser *parser, const Problem *why, Problem *problem);

// After the last row: there must be a task, and no ambiguous number. Completes the anomalies.
bool row_parser_finish(RowParser *parser, Problem *problem);

void row_parser_free(RowParser *parser);

#endif
