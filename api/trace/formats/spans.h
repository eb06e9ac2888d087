// Turns the spans of OTLP, Jaeger and Zipkin into the rows of a table. Only a server's spans are
// requests, and they must all be of one service. Jaeger names a trace's services after its spans,
// so those wait until it ends.
#ifndef STEPPOOL_API_TRACE_FORMATS_SPANS_H
#define STEPPOOL_API_TRACE_FORMATS_SPANS_H

#include "api/trace/row_parser.h"
#include "api/trace/tokenizers/json_records.h"

enum { SPAN_SERVICE, SPAN_ENDPOINT, SPAN_STATUS, SPAN_START, SPAN_END_OR_DURATION, SPAN_CELLS };

typedef struct {
    uint64_t line;
    size_t service_depth; // of the record that names its service, whose field its cell then names
    char cells[SPAN_CELLS][NAME_SIZE];
} Span;

// Ready when zeroed but for the parser.
typedef struct {
    RowParser *parser;
    size_t depth; // of the records that are spans
    ARRAY(Span) waiting;
    Names services; // of the tasks, up to one more than a refusal can offer
} SpanReader;

// Lays out the parser for the tokenizer's record, which is the first span.
bool spans_begin(SpanReader *spans, const TraceFormat *format, const JsonTokenizer *tokenizer,
                 Problem *problem);

// Takes every record, from the first span on.
bool spans_add_record(SpanReader *spans, const JsonTokenizer *tokenizer, Problem *problem);

// Refuses the tasks of several services, and offers each as a choice.
bool spans_check_services(const SpanReader *spans, Problem *problem);

void spans_free(SpanReader *spans);

#endif
