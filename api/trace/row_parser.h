// Turns the rows of a trace into tasks. Each row becomes a task, is filtered out by an option, or
// is bad. A bad row ends the reading, unless skipBadRows is set: then it is counted, and only the
// first one is explained.
#ifndef STEPPOOL_API_TRACE_ROW_PARSER_H
#define STEPPOOL_API_TRACE_ROW_PARSER_H

#include "api/trace/checks/anomalies.h"
#include "api/trace/endpoints.h"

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
    uint64_t failed_rows;
    Problem first_skipped;
    Anomalies anomalies;
} RowParser;

bool row_parser_add_table_row(RowParser *parser, const Row *row, Problem *problem);
bool row_parser_add_log_row(RowParser *parser, Row *row, Problem *problem);

// Skips a row that `why` explains, if the options allow it.
bool row_parser_add_bad_row(RowParser *parser, const Problem *why, Problem *problem);

// After the last row: there must be a task, and no ambiguous number. Completes the anomalies.
bool row_parser_finish(RowParser *parser, char delimiter, Problem *problem);

#endif
