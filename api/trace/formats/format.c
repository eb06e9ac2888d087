#include "api/trace/formats/format.h"

#include "api/trace/values/column.h"

// The first that fits is taken.
static const TraceFormat FORMATS[] = {
    // Tables.
    {.syntax = SYNTAX_CELLS,
     .required = {"Requests/s"},
     .markers = {"User Count", "Failures/s", "Median response time"},
     .refusal = "is Locust's statistics, whose rows are running totals." SEND_REQUESTS},
    {.syntax = SYNTAX_CELLS,
     .required = {"# Samples", "Throughput"},
     .markers = {"Average"},
     .refusal = "is JMeter's summary, with a row for each label. Send the file of results that "
                "jmeter -l writes."},
    {.name = "JMETER",
     .syntax = SYNTAX_CELLS,
     .columns = {[ROLE_START] = "timeStamp", [ROLE_DURATION] = "elapsed"},
     .markers = {"label", "responseCode", "threadName"},
     .spelling_is_marker = true,
     .time_unit = UNIT_MS,
     .duration_unit = UNIT_MS,
     .observer = SEEN_BY_CLIENT,
     .has_sub_results = true},
    {.name = "K6",
     .syntax = SYNTAX_CELLS,
     .columns = {[ROLE_END] = "timestamp", [ROLE_DURATION] = "metric_value"},
     .required = {"metric_name"},
     .time_unit = UNIT_S,
     .duration_unit = UNIT_MS,
     .observer = SEEN_BY_CLIENT,
     .endpoint = "name",
     .selector = {"metric_name", "http_req_duration"}},
    {.name = "HEY",
     .syntax = SYNTAX_CELLS,
     .columns = {[ROLE_START] = "offset", [ROLE_DURATION] = "response-time"},
     .markers = {"DNS+dialup", "Response-delay"},
     .spelling_is_marker = true,
     .time_unit = UNIT_S,
     .duration_unit = UNIT_S,
     .observer = SEEN_BY_CLIENT},
    {.name = "APACHE_BENCH",
     .syntax = SYNTAX_CELLS,
     .columns = {[ROLE_START] = "seconds", [ROLE_DURATION] = "ttime"},
     .required = {"ctime", "dtime"},
     .time_unit = UNIT_S,
     .duration_unit = UNIT_MS,
     .observer = SEEN_BY_CLIENT},
    {.name = "AZURE_FUNCTIONS",
     .syntax = SYNTAX_CELLS,
     .columns = {[ROLE_END] = "end_timestamp", [ROLE_DURATION] = "duration"},
     .required = {"func"},
     .time_unit = UNIT_S,
     .duration_unit = UNIT_S,
     .endpoint = "func"},
    {.name = "TABLE", .syntax = SYNTAX_CELLS},

    // Logs.
    {.name = "IIS",
     .syntax = SYNTAX_W3C,
     .columns = {[ROLE_END] = "date", [ROLE_DURATION] = "time-taken"},
     .required = {"time"},
     .markers = {"sc-win32-status", "sc-substatus", "s-sitename"},
     .duration_unit = UNIT_MS,
     .observer = SEEN_BY_PROXY}, // HTTP.sys counts its own queue and the network
    {.name = "W3C",
     .syntax = SYNTAX_W3C,
     .columns = {[ROLE_END] = "date", [ROLE_DURATION] = "time-taken"},
     .required = {"time"}},
    {.syntax = SYNTAX_W3C,
     .refusal = "is a W3C log without one of the fields date, time and time-taken. Turn all three "
                "on, and record again."},
    {.name = "HAPROXY",
     .syntax = SYNTAX_PATTERN,
     .columns = {[ROLE_START] = "request_date", [ROLE_DURATION] = "Ta"},
     .duration_unit = UNIT_MS,
     .observer = SEEN_BY_PROXY,
     .pattern = {LOG_SKIP, LOG_START, LOG_ANY, LOG_ANY, LOG_TIMERS, LOG_STATUS, LOG_SKIP,
                 LOG_REQUEST},
     .request_mark = LOG_TIMERS,
     .separator = ' '},
    {.name = "AWS_ELB",
     .syntax = SYNTAX_PATTERN,
     .columns = {[ROLE_START] = "time", [ROLE_DURATION] = "backend_processing_time"},
     .duration_unit = UNIT_S,
     .observer = SEEN_BY_PROXY,
     .pattern = {LOG_START, LOG_ANY, LOG_ADDRESS, LOG_ADDRESS, LOG_NUMBER, LOG_DURATION, LOG_NUMBER,
                 LOG_STATUS, LOG_NUMBER, LOG_NUMBER, LOG_NUMBER, LOG_REQUEST},
     .separator = ' ',
     .has_unanswered = true},
    {.name = "AWS_ALB",
     .syntax = SYNTAX_PATTERN,
     .columns = {[ROLE_END] = "time", [ROLE_DURATION] = "target_processing_time"},
     .duration_unit = UNIT_S,
     .observer = SEEN_BY_PROXY,
     .pattern = {LOG_FLAGS, LOG_END, LOG_ANY, LOG_ADDRESS, LOG_ADDRESS, LOG_NUMBER, LOG_DURATION,
                 LOG_NUMBER, LOG_STATUS, LOG_NUMBER, LOG_NUMBER, LOG_NUMBER, LOG_REQUEST},
     .separator = ' ',
     .has_unanswered = true},
    {.name = "ENVOY",
     .syntax = SYNTAX_PATTERN,
     .columns = {[ROLE_START] = "START_TIME", [ROLE_DURATION] = "DURATION"},
     .duration_unit = UNIT_MS,
     .observer = SEEN_BY_PROXY,
     .pattern = {LOG_START, LOG_REQUEST, LOG_STATUS, LOG_FLAGS, LOG_NUMBER, LOG_NUMBER,
                 LOG_DURATION, LOG_NUMBER, LOG_QUOTED},
     .request_mark = LOG_REQUEST,
     .separator = ' '},
    {.name = "ENVOY", // as Istio sets it up
     .syntax = SYNTAX_PATTERN,
     .columns = {[ROLE_START] = "START_TIME", [ROLE_DURATION] = "DURATION"},
     .duration_unit = UNIT_MS,
     .observer = SEEN_BY_PROXY,
     .pattern = {LOG_START, LOG_REQUEST, LOG_STATUS, LOG_FLAGS, LOG_FLAGS, LOG_FLAGS, LOG_QUOTED,
                 LOG_NUMBER, LOG_NUMBER, LOG_DURATION, LOG_NUMBER, LOG_QUOTED},
     .request_mark = LOG_REQUEST,
     .separator = ' '},
    {.name = "GATLING", // its versions differ in the fields before the request's name
     .syntax = SYNTAX_PATTERN,
     .columns = {[ROLE_START] = "start", [ROLE_END] = "end"},
     .time_unit = UNIT_MS,
     .observer = SEEN_BY_CLIENT,
     .selector = {.value = "REQUEST"},
     .pattern = {LOG_KEYWORD, LOG_SKIP, LOG_LABEL, LOG_START, LOG_END, LOG_STATUS},
     .request_mark = LOG_KEYWORD,
     .separator = '\t',
     .opening = "RUN\t"},
    {.name = "ACCESS_LOG", .syntax = SYNTAX_ACCESS_LOG},
    {.name = "KEY_VALUE", .syntax = SYNTAX_PAIRS},
    {.name = "TABLE", .syntax = SYNTAX_SPACES},

    // JSON.
    {.name = "CADDY",
     .syntax = SYNTAX_JSON,
     .columns = {[ROLE_END] = "ts", [ROLE_DURATION] = "duration"},
     .required = {"logger", "request.uri"},
     .duration_unit = UNIT_S,
     .observer = SEEN_BY_PROXY,
     .selector = {"logger", "http.log.access"}},
    {.name = "TRAEFIK",
     .syntax = SYNTAX_JSON,
     .columns = {[ROLE_START] = "StartUTC", [ROLE_DURATION] = "Duration"},
     .markers = {"DownstreamStatus", "OriginDuration", "RequestPath", "RouterName"},
     .duration_unit = UNIT_NS,
     .observer = SEEN_BY_PROXY,
     .outcome = "DownstreamStatus"},
    {.name = "ENVOY",
     .syntax = SYNTAX_JSON,
     .columns = {[ROLE_START] = "start_time", [ROLE_DURATION] = "duration"},
     .required = {"response_flags"},
     .duration_unit = UNIT_MS,
     .observer = SEEN_BY_PROXY},
    {.name = "VEGETA",
     .syntax = SYNTAX_JSON,
     .columns = {[ROLE_START] = "timestamp", [ROLE_DURATION] = "latency"},
     .required = {"attack", "seq"},
     .duration_unit = UNIT_NS,
     .observer = SEEN_BY_CLIENT,
     .outcome = "code"},
    {.name = "K6",
     .syntax = SYNTAX_JSON,
     .columns = {[ROLE_END] = "data.time", [ROLE_DURATION] = "data.value"},
     .required = {"metric", "type"},
     .duration_unit = UNIT_MS,
     .observer = SEEN_BY_CLIENT,
     .endpoint = "data.tags.name",
     .outcome = "data.tags.status",
     .selector = {"metric", "http_req_duration"}},
    {.syntax = SYNTAX_JSON,
     .required = {"log.version"},
     .markers = {"log.entries", "log.creator.name"},
     .refusal = "is a HAR file: one browser's recording, not a server's traffic. Send the "
                "server's access log, or the results of a load test."},
    {.syntax = SYNTAX_JSON,
     .markers = {"root_group.name", "metrics.http_reqs.count", "metrics.http_reqs.type"},
     .refusal = "is k6's summary, with no single requests. k6 writes those with --out json=FILE."},
    {.syntax = SYNTAX_JSON,
     .required = {"latencies.mean", "requests"},
     .refusal = "is vegeta's summary, with no single requests. vegeta encode writes those."},
    {.syntax = SYNTAX_JSON,
     .required = {"data.resultType"},
     .refusal = "is the answer to a Prometheus query, with samples of a metric." SEND_REQUESTS},
    {.syntax = SYNTAX_JSON,
     .required = {"traceId", "binaryAnnotations"},
     .refusal = "has spans in Zipkin's first format. Export them from /api/v2/traces."},
    {.syntax = SYNTAX_JSON,
     .markers = {"workload.tasks", "workload.phases", "workload.ratePerSecond"},
     .refusal = "is a question in JSON. Send one by itself, not packed and not in an array."},
    {.syntax = SYNTAX_JSON,
     .required = {"log", "stream"},
     .refusal =
         "is Docker's log file, with each line inside JSON. Take them out: jq -j .log FILE."},
    {.name = "JSON", .syntax = SYNTAX_JSON},
    {.name = "OTLP",
     .syntax = SYNTAX_SPANS,
     .columns = {[ROLE_START] = "startTimeUnixNano", [ROLE_END] = "endTimeUnixNano"},
     .required = {"spanId"},
     .time_unit = UNIT_NS},
    {.name = "JAEGER",
     .syntax = SYNTAX_SPANS,
     .columns = {[ROLE_START] = "startTime", [ROLE_DURATION] = "duration"},
     .required = {"spanID", "operationName"},
     .time_unit = UNIT_US,
     .duration_unit = UNIT_US},
    {.name = "ZIPKIN",
     .syntax = SYNTAX_SPANS,
     .columns = {[ROLE_START] = "timestamp", [ROLE_DURATION] = "duration"},
     .required = {"traceId", "id"},
     .markers = {"localEndpoint.serviceName", "remoteEndpoint.serviceName"},
     .time_unit = UNIT_US,
     .duration_unit = UNIT_US},
};

const TraceFormat *format_at(size_t index) {
    return index < COUNT_OF(FORMATS) ? &FORMATS[index] : NULL;
}

static bool has_name(const Row *names, const char *name) {
    return column_find_by_name(names, slice_of(name)).present;
}

static bool matches(const Row *names, const TraceFormat *format) {
    bool has_marker = format->spelling_is_marker;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (format->columns[role]) {
            Column column = column_find_by_name(names, slice_of(format->columns[role]));
            if (!column.present) {
                return false;
            }
            has_marker &= strcmp(column.name, format->columns[role]) == 0;
        }
    }
    for (const char *const *name = format->required; *name; name++) {
        if (!has_name(names, *name)) {
            return false;
        }
    }
    for (const char *const *marker = format->markers; *marker; marker++) {
        has_marker |= has_name(names, *marker);
    }
    return has_marker || !format->markers[0];
}

const TraceFormat *format_from_names(const Row *names, Syntax syntax) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (FORMATS[i].syntax == syntax && matches(names, &FORMATS[i])) {
            return &FORMATS[i];
        }
    }
    return NULL;
}

const TraceFormat *format_general(Syntax syntax) {
    size_t index = COUNT_OF(FORMATS) - 1;
    while (FORMATS[index].syntax != syntax) {
        index--;
    }
    return &FORMATS[index];
}
