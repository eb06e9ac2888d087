// The load testers and data sets whose tables are known by their headers.
#ifndef STEPPOOL_API_TRACE_TOOLS_H
#define STEPPOOL_API_TRACE_TOOLS_H

#include "api/trace/headings.h"
#include "api/trace/row.h"

typedef enum {
    FORMAT_TABLE,
    FORMAT_JMETER,
    FORMAT_K6,
    FORMAT_HEY,
    FORMAT_AZURE_FUNCTIONS,
    FORMAT_ACCESS_LOG,
} Format;

// A tool's file has these columns, and at least one of its signs.
typedef struct {
    const char *columns[ROLE_COUNT];
    const char *signs[4];
    Format format;
    Unit time_unit;
    Unit duration_unit;
    bool spelling_is_sign; // few others would write "timeStamp" or "response-time"
    bool has_latencies;
} Tool;

// NULL for any other table.
const Tool *find_tool(const Row *header);

#endif
