// What trace.c and report.c share.
#ifndef STEPPOOL_API_TRACE_READER_H
#define STEPPOOL_API_TRACE_READER_H

#include "api/trace/arrivals.h"
#include "api/trace/collector.h"
#include "api/trace/lines.h"
#include "api/trace/opening.h"
#include "api/trace/trace.h"

// Bytes pass through these members in order.
struct TraceReader {
    TraceOptions options;
    Lines lines;
    Opening opening;
    Splitter splitter;
    Row row;
    Collector collector;
    Arrangement arrangement;
};

#endif
