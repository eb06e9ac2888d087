#include "api/trace/formats/spans.h"

#include <inttypes.h>
#include <stdio.h>

// Each list has the names of all three formats, with the best first.
static const char *const KINDS[] = {"kind", "tags.span.kind", NULL};
static const char *const PARENTS[] = {"parentSpanId", "parentId", "references", NULL};
static const char *const SERVICES[] = {"localEndpoint.serviceName", "process.serviceName", NULL};
static const char *const ENDPOINTS[] = {"attributes.http.route",  "tags.http.route",
                                        "attributes.url.path",    "tags.url.path",
                                        "attributes.http.target", "tags.http.target",
                                        "tags.http.path",         "name",
                                        "operationName",          NULL};
static const char *const STATUSES[] = {
    "attributes.http.response.status_code", "tags.http.response.status_code",
    "attributes.http.status_code", "tags.http.status_code", NULL};

static const char OTLP_SERVICE[] = "resource.attributes.service.name";
static const char UNKNOWN_SERVICE[] = "unknown";

static Slice first_value(const Record *record, const char *const *names) {
    Slice value = slice_of("");
    for (; *names && value.length == 0; names++) {
        value = record_value(record, *names);
    }
    return value;
}

typedef enum { SPAN_OF_SERVER, SPAN_OF_OTHER, SPAN_OF_UNKNOWN_KIND } SpanKind;

// A span of no kind is a request if nothing called it. OTLP may give a kind's number.
static SpanKind kind_of(const Record *record) {
    static const char *const OTHERS[] = {"client", "internal", "producer", "consumer",
                                         "unspecified"};
    Slice kind = first_value(record, KINDS);
    if (kind.length == 0) {
        return first_value(record, PARENTS).length == 0 ? SPAN_OF_SERVER : SPAN_OF_OTHER;
    }
    slice_skip(&kind, "span_kind_");
    if (slice_is(kind, "server") || slice_is(kind, "2")) {
        return SPAN_OF_SERVER;
    }
    bool is_known = kind.length == 1 && ascii_is_digit(kind.text[0]);
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++) {
        is_known |= slice_is(kind, OTHERS[i]);
    }
    return is_known ? SPAN_OF_OTHER : SPAN_OF_UNKNOWN_KIND;
}

static bool reject_kind(RowParser *parser, const Record *record, Problem *problem) {
    char kind[NAME_SIZE];
    slice_copy(first_value(record, KINDS), kind, sizeof kind);
    Problem why;
    problem_set(&why, PROBLEM_INVALID, "skipBadRows",
                "Line %" PRIu64 " has a span of the kind \"%s\", which is none of SERVER, CLIENT, "
                "INTERNAL, PRODUCER and CONSUMER.",
                record->values.line, kind);
    problem_append_hint(&why, SKIP_HINT("spans"));
    return row_parser_add_bad_row(parser, &why, problem);
}

static Slice status_of(const Record *record) {
    Slice code = record_value(record, "status.code");
    Slice error = record_value(record, "tags.error");
    bool has_failed = slice_is(code, "2") || slice_is(code, "status_code_error") ||
                      (error.length > 0 && !slice_is(error, "false"));
    return has_failed ? slice_of("error") : first_value(record, STATUSES);
}

static void set_cell(Span *span, size_t cell, Slice text) {
    slice_copy(text, span->cells[cell], NAME_SIZE);
}

static void fill_row(const Span *span, Row *row) {
    row_begin(row, (const char *)span->cells, span->line);
    for (size_t i = 0; i < SPAN_CELLS; i++) {
        row_add_cell(row, i * NAME_SIZE, strlen(span->cells[i]));
    }
}

static const char *second_column(const TraceFormat *format) {
    return format->columns[format->columns[ROLE_END] ? ROLE_END : ROLE_DURATION];
}

bool spans_begin(SpanReader *spans, const TraceFormat *format, const JsonTokenizer *tokenizer,
                 Problem *problem) {
    Span names = {.line = tokenizer->record->names.line,
                  .cells = {"service", "endpoint", "status"}};
    set_cell(&names, SPAN_START, slice_of(format->columns[ROLE_START]));
    set_cell(&names, SPAN_END_OR_DURATION, slice_of(second_column(format)));
    Row header;
    fill_row(&names, &header);
    spans->depth = tokenizer->record_depth;
    HeaderMatch match;
    return layout_from_row(&spans->parser->layout, format, &header, spans->parser->options, &match,
                           problem);
}

static bool add_span(SpanReader *spans, Span *span, Slice service, Problem *problem) {
    RowParser *parser = spans->parser;
    set_cell(span, SPAN_SERVICE, slice_first(service) ? service : slice_of(UNKNOWN_SERVICE));
    Row row;
    fill_row(span, &row);
    size_t tasks_before = parser->tasks.count;
    if (!row_parser_add_row(parser, &row, problem)) {
        return false;
    }
    if (parser->tasks.count > tasks_before &&
        spans->services.by_number.count <= MAX_PROBLEM_CHOICES &&
        !names_intern(&spans->services, parser->allocator, span->cells[SPAN_SERVICE])) {
        return problem_out_of_memory(problem);
    }
    return true;
}

// Jaeger's service is named by the trace around a span, and OTLP's by the resource around that.
static bool add_or_hold(SpanReader *spans, const JsonTokenizer *tokenizer, Span *span,
                        Problem *problem) {
    Slice service = first_value(tokenizer->record, SERVICES);
    if (service.length > 0) {
        return add_span(spans, span, service, problem);
    }
    char *field = span->cells[SPAN_SERVICE];
    Slice process = record_value(tokenizer->record, "processID");
    size_t distance = process.length > 0 ? 1 : 2;
    if (process.length > 0) {
        snprintf(field, NAME_SIZE, "processes.%.*s.serviceName", (int)process.length, process.text);
    } else {
        set_cell(span, SPAN_SERVICE, slice_of(OTLP_SERVICE));
    }
    service = json_records_outer(tokenizer, slice_of(field));
    if (service.length > 0 || spans->depth < distance) {
        return add_span(spans, span, service, problem);
    }
    span->service_depth = spans->depth - distance;
    if (!ARRAY_RESERVE(spans->parser->allocator, spans->waiting, 1)) {
        return problem_out_of_memory(problem);
    }
    ARRAY_PUSH(spans->waiting, *span);
    return true;
}

static bool add_waiting(SpanReader *spans, const JsonTokenizer *tokenizer, Problem *problem) {
    if (spans->waiting.count == 0 ||
        tokenizer->record_depth > spans->waiting.items[0].service_depth) {
        return true;
    }
    for (size_t i = 0; i < spans->waiting.count; i++) {
        Span *span = &spans->waiting.items[i];
        Slice service = record_value(tokenizer->record, span->cells[SPAN_SERVICE]);
        if (!add_span(spans, span, service, problem)) {
            return false;
        }
    }
    spans->waiting.count = 0;
    return true;
}

bool spans_add_record(SpanReader *spans, const JsonTokenizer *tokenizer, Problem *problem) {
    const Record *record = tokenizer->record;
    const TraceFormat *format = spans->parser->layout.format;
    if (tokenizer->record_depth != spans->depth) {
        return add_waiting(spans, tokenizer, problem);
    }
    Slice start = record_value(record, format->columns[ROLE_START]);
    if (start.length == 0 && record_value(record, format->required[0]).length == 0) {
        return true;
    }
    SpanKind kind = kind_of(record);
    if (kind == SPAN_OF_UNKNOWN_KIND) {
        return reject_kind(spans->parser, record, problem);
    }
    if (kind == SPAN_OF_OTHER) {
        spans->parser->filtered_rows++;
        return true;
    }
    Span span = {.line = record->values.line};
    set_cell(&span, SPAN_ENDPOINT, first_value(record, ENDPOINTS));
    set_cell(&span, SPAN_STATUS, status_of(record));
    set_cell(&span, SPAN_START, start);
    set_cell(&span, SPAN_END_OR_DURATION, record_value(record, second_column(format)));
    return add_or_hold(spans, tokenizer, &span, problem);
}

bool spans_check_services(const SpanReader *spans, Problem *problem) {
    size_t count = spans->services.by_number.count;
    if (count <= 1) {
        return true;
    }
    problem_set(problem, PROBLEM_INVALID, "where",
                "The spans are of %s%zu services, which do not share a pool. Choose one.",
                count > MAX_PROBLEM_CHOICES ? "at least " : "", count);
    for (uint32_t number = 1; number <= count; number++) {
        const char *service = names_text(&spans->services, number);
        problem_append_choice(problem, service, "{{where=service:%s}}", service);
    }
    return false;
}

void spans_free(SpanReader *spans) {
    ARRAY_FREE(spans->parser->allocator, spans->waiting);
    names_destroy(&spans->services, spans->parser->allocator);
}
