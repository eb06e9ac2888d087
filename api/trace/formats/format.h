// The table of formats. A row names a format and its tokenizer, and gives the header that
// identifies it and the units that it uses. A new format is a new row.
#ifndef STEPPOOL_API_TRACE_FORMATS_FORMAT_H
#define STEPPOOL_API_TRACE_FORMATS_FORMAT_H

#include "api/trace/tokenizers/row.h"
#include "api/trace/values/column_name.h"

typedef enum {
    FORMAT_TABLE,
    FORMAT_JMETER,
    FORMAT_K6,
    FORMAT_HEY,
    FORMAT_AZURE_FUNCTIONS,
    FORMAT_ACCESS_LOG,
} FormatId;

typedef enum { TOKENIZER_CELLS, TOKENIZER_LOG_FIELDS } Tokenizer;

// A header is of this format if it has the columns, and at least one of the markers. A format that
// has no markers is recognized in another way.
typedef struct {
    const char *name; // as replies give it
    const char *columns[ROLE_COUNT];
    const char *markers[4];
    FormatId id;
    Tokenizer tokenizer;
    Unit time_unit;
    Unit duration_unit;
    bool spelling_is_marker; // few others would write "timeStamp" or "response-time"
    bool has_latencies;
} TraceFormat;

const TraceFormat *format_get(FormatId id);

// NULL for a header of no known format.
const TraceFormat *format_from_header(const Row *header);

#endif
