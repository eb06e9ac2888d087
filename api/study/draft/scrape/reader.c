#include "api/study/draft/scrape/reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "api/base/phrases.h"
#include "api/study/draft/scrape/sample.h"

const char *const METRIC_NAMES[METRIC_COUNT] = {
    [METRIC_REQUESTS] = "http_server_requests_seconds_count",
    [METRIC_REQUEST_SECONDS] = "http_server_requests_seconds_sum",
    [METRIC_REQUEST_BUCKET] = "http_server_requests_seconds_bucket",
    [METRIC_BORROWS] = "hikaricp_connections_usage_seconds_count",
    [METRIC_USAGE_SECONDS] = "hikaricp_connections_usage_seconds_sum",
    [METRIC_ACQUIRE_SECONDS] = "hikaricp_connections_acquire_seconds_sum",
    [METRIC_ACQUIRE_TIMEOUTS] = "hikaricp_connections_timeout_total",
    [METRIC_CPU_NANOS] = "process_cpu_time_ns_total",
    [METRIC_CPU_SECONDS] = "process_cpu_seconds_total",
    [METRIC_CONNECTIONS] = "hikaricp_connections_max",
    [METRIC_TOMCAT_THREADS] = "tomcat_threads_config_max_threads",
    [METRIC_JETTY_THREADS] = "jetty_threads_config_max",
    [METRIC_CPU_USAGE] = "process_cpu_usage",
    [METRIC_CORES] = "system_cpu_count",
    [METRIC_UPTIME] = "process_uptime_seconds",
    [METRIC_START_TIME] = "process_start_time_seconds",
};

// Any line may have a byte-order mark, where files were joined.
static Slice bare(Slice line) {
    return slice_trim(slice_after(line, byte_order_mark_length(line.text, line.length)));
}

static Metric metric_named(Slice name) {
    Metric metric = 0;
    while (metric < METRIC_COUNT && !slice_equals(name, slice_of(METRIC_NAMES[metric]))) {
        metric++;
    }
    return metric;
}

// What Spring Boot sends in place of the metrics, which curl -s saves without a word.
static bool is_error_reply(Slice line) {
    return slice_skip(&line, "{\"timestamp\":") && slice_contains(line, ",\"error\":\"") &&
           slice_contains(line, "/prometheus\"}");
}

static bool shows_scrape(Slice line) {
    Sample sample;
    if (slice_skip(&line, "# help ") || slice_skip(&line, "# type ")) {
        return slice_find(line, 0, '_') < slice_find(line, 0, ' '); // no sentence of a person's
    }
    Slice name = {line.text, slice_find(line, 0, '{')};
    return metric_named(name) < METRIC_COUNT ||
           (sample_parse(line, &sample) &&
            (sample.labels.length > 0 || metric_named(sample.name) < METRIC_COUNT));
}

bool scrape_begins(Slice bytes) {
    bytes.length = bytes.length < SCRAPE_SNIFF_BYTES ? bytes.length : SCRAPE_SNIFF_BYTES;
    for (size_t start = 0, end = 0; end <= bytes.length && bytes.length > 0; end++) {
        if (end == bytes.length || bytes.text[end] == '\n' || bytes.text[end] == '\r') {
            Slice line = bare((Slice){bytes.text + start, end - start});
            if (shows_scrape(line) || (start == 0 && is_error_reply(line))) {
                return true;
            }
            start = end + 1;
        }
    }
    return false;
}

static bool refuse_line(const ScrapeReader *reader, Problem *problem) {
    return problem_at_line(problem,
                           reader->lines.number <= INT32_MAX ? (int)reader->lines.number : 0);
}

// FNV-1a. Only a file that was made for it has two series with the same hash.
static uint64_t hash_of(Slice text) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < text.length; i++) {
        hash = (hash ^ (unsigned char)text.text[i]) * UINT64_C(0x100000001B3);
    }
    return hash;
}

static int printed_length(Slice text) {
    return text.length < NAME_SIZE ? (int)text.length : NAME_SIZE;
}

// Returns false when memory runs out.
static bool find_group(ScrapeReader *reader, const Sample *sample, Series *series) {
    char name[NAME_SIZE];
    if (series->metric <= METRIC_REQUEST_BUCKET) {
        Slice method = sample_label(sample, "method");
        Slice uri = sample_label(sample, "uri");
        snprintf(name, sizeof name, "%.*s%s%.*s", printed_length(method), method.text,
                 method.length > 0 ? " " : "", printed_length(uri), uri.text);
        series->group = names_intern(&reader->endpoints, reader->allocator, *name ? name : "all");
        return series->group > 0;
    }
    if (series->metric <= METRIC_ACQUIRE_TIMEOUTS || series->metric == METRIC_CONNECTIONS) {
        Slice pool = sample_label(sample, "pool");
        snprintf(name, sizeof name, "%.*s", printed_length(pool), pool.text);
        series->group = names_intern(&reader->pools, reader->allocator, *name ? name : "HikariCP");
        return series->group > 0;
    }
    return true;
}

static bool add_series(ScrapeReader *reader, Metric metric, const Sample *sample,
                       Problem *problem) {
    Series series = {metric, .is_failure = slice_first(sample_label(sample, "status")) == '5',
                     .values[0] = sample->value, .lines[0] = reader->lines.number};
    if (metric == METRIC_REQUEST_BUCKET &&
        (!sample_parse_number(sample_label(sample, "le"), &series.up_to) || !(series.up_to >= 0))) {
        problem_set(problem, PROBLEM_INVALID, NULL,
                    "the bucket has no label le with a number of seconds.");
        return refuse_line(reader, problem);
    }
    if (reader->series.count == MAX_SERIES) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The scrape has over %d series of requests and connections, which is "
                           "the limit. Leave out those of %s.",
                           MAX_SERIES, METRIC_NAMES[METRIC_REQUEST_BUCKET]);
    }
    if (!find_group(reader, sample, &series) ||
        !ARRAY_RESERVE(reader->allocator, reader->series, 1)) {
        return problem_out_of_memory(problem);
    }
    ARRAY_PUSH(reader->series, series);
    return true;
}

static bool keep_sample(ScrapeReader *reader, Metric metric, const Sample *sample,
                        Problem *problem) {
    double most = metric == METRIC_CPU_NANOS ? 1e22 : 1e13;
    if (metric_is_counter(metric) && !(sample->value >= 0 && sample->value <= most)) {
        problem_set(problem, PROBLEM_INVALID, NULL, "%s is %g, which no real total can be.",
                    METRIC_NAMES[metric], sample->value);
        return refuse_line(reader, problem);
    }
    char key[NAME_SIZE];
    snprintf(key, sizeof key, "%" PRIx64 "-%d", hash_of(sample->labels), (int)metric);
    size_t number = names_intern(&reader->keys, reader->allocator, key);
    if (number == 0) {
        return problem_out_of_memory(problem);
    }
    if (number > reader->series.count) {
        return add_series(reader, metric, sample, problem);
    }
    Series *series = &reader->series.items[number - 1];
    if (series->lines[1] > 0) {
        problem_set(problem, PROBLEM_INVALID, NULL,
                    "this series of %s comes a third time, so there are over two scrapes. Give "
                    "only the one from before the traffic and the one from after it.",
                    METRIC_NAMES[metric]);
        return refuse_line(reader, problem);
    }
    series->values[1] = sample->value;
    series->lines[1] = reader->lines.number;
    return true;
}

static bool read_line(ScrapeReader *reader, Slice whole_line, Problem *problem) {
    Slice line = bare(whole_line);
    Sample sample;
    if (whole_line.length > MAX_ROW_BYTES) {
        problem_set(problem, PROBLEM_INVALID, NULL,
                    "the line is longer than 1 MiB, which is the limit." PHRASE_IF_LINE_ENDS_LOST);
        return refuse_line(reader, problem);
    }
    if (line.length == 0 || slice_first(line) == '#') {
        return true;
    }
    if (is_error_reply(line)) {
        problem_set(problem, PROBLEM_INVALID, NULL,
                    "this is an error from Spring Boot, not its metrics: %.*s. For a 404, add "
                    "micrometer-registry-prometheus to the service, and prometheus to "
                    "management.endpoints.web.exposure.include.",
                    printed_length(line), line.text);
        return refuse_line(reader, problem);
    }
    if (!sample_parse(line, &sample)) {
        problem_set(problem, PROBLEM_INVALID, NULL,
                    "\"%.*s\" is not a metric, such as name{label=\"value\"} 1.5. The file may be "
                    "cut short, or hold other text. Save each scrape just as it comes.",
                    printed_length(line), line.text);
        return refuse_line(reader, problem);
    }
    Metric metric = metric_named(sample.name);
    return metric == METRIC_COUNT || keep_sample(reader, metric, &sample, problem);
}

bool scrape_feed(ScrapeReader *reader, Slice piece, Problem *problem) {
    if (piece.length == 0) {
        return true;
    }
    lines_feed(&reader->lines, piece);
    for (Slice line; lines_next(&reader->lines, &line);) {
        if (!read_line(reader, line, problem)) {
            return false;
        }
    }
    if (reader->lines.held.failed) {
        return problem_out_of_memory(problem);
    }
    return true;
}

bool scrape_finish(ScrapeReader *reader, Problem *problem) {
    Slice line;
    reader->lacks_last_line_end = lines_last(&reader->lines, &line);
    if (reader->lacks_last_line_end && reader->lines.number == 1 && !is_error_reply(bare(line))) {
        return problem_set(problem, PROBLEM_INVALID, NULL,
                           "The scrape is only one line." PHRASE_IF_LINE_ENDS_LOST);
    }
    return !reader->lacks_last_line_end || read_line(reader, line, problem);
}

void scrape_free(ScrapeReader *reader) {
    buffer_free(&reader->lines.held);
    names_destroy(&reader->keys, reader->allocator);
    names_destroy(&reader->endpoints, reader->allocator);
    names_destroy(&reader->pools, reader->allocator);
    ARRAY_FREE(reader->allocator, reader->series);
}
