// The options that say how to read a trace. They come as names and text, and are checked before the
// first byte of the trace is read.
#ifndef STEPPOOL_API_TRACE_OPTIONS_H
#define STEPPOOL_API_TRACE_OPTIONS_H

#include "api/base/fields.h"
#include "api/trace/endpoints.h"
#include "api/trace/values/column_name.h"
#include "api/trace/values/date.h"

typedef enum { STAMP_NOT_GIVEN, STAMP_START, STAMP_END } Stamp;

// What was not given is zero. Slices borrow from the parameters.
typedef struct {
    Slice columns[ROLE_COUNT];
    Slice where_column;
    Slice where_value;
    char where_endpoint[ENDPOINT_NAME_SIZE]; // if the column is "endpoint"
    Unit time_unit;
    Unit duration_unit;
    Stamp stamp;
    bool has_time_format;
    DateFormat time_format;
    bool skip_bad_rows;
    bool spread;
} TraceOptions;

static inline bool options_name_columns(const TraceOptions *options) {
    return options->columns[ROLE_START].length > 0 || options->columns[ROLE_END].length > 0 ||
           options->columns[ROLE_DURATION].length > 0;
}

// `options` starts zeroed, and is to be freed even after a failure.
bool trace_options_read(TraceOptions *options, const Parameter *parameters, size_t count,
                        Problem *problem);
void trace_options_free(TraceOptions *options);

#endif
