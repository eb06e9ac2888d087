// Reads one scrape of Spring Boot's metrics, or two in a row, piece by piece. It keeps only the
// series that a draft uses. Nothing marks where the second scrape begins, so each series just keeps
// the values that it was seen with.
#ifndef STEPPOOL_API_STUDY_DRAFT_SCRAPE_READER_H
#define STEPPOOL_API_STUDY_DRAFT_SCRAPE_READER_H

#include "api/base/problem.h"
#include "api/trace/tokenizers/lines.h"
#include "core/executor/names.h"

enum { MAX_SERIES = 500000, SCRAPE_SNIFF_BYTES = 4096 };

typedef enum {
    // Counters. The first three are by endpoint, and the next four by pool.
    METRIC_REQUESTS,
    METRIC_REQUEST_SECONDS,
    METRIC_REQUEST_BUCKET,
    METRIC_BORROWS,
    METRIC_USAGE_SECONDS,
    METRIC_ACQUIRE_SECONDS,
    METRIC_ACQUIRE_TIMEOUTS,
    METRIC_CPU_NANOS,
    METRIC_CPU_SECONDS,
    // Gauges.
    METRIC_CONNECTIONS,
    METRIC_TOMCAT_THREADS,
    METRIC_JETTY_THREADS,
    METRIC_CPU_USAGE,
    METRIC_CORES,
    METRIC_UPTIME,
    METRIC_START_TIME,
    METRIC_COUNT,
} Metric;

extern const char *const METRIC_NAMES[METRIC_COUNT];

typedef struct {
    Metric metric;
    uint32_t group;    // its number in `endpoints` or in `pools`, if it has either
    bool is_failure;   // its status is 5xx
    double up_to;      // of a bucket, in seconds
    double values[2];  // in the order in which they came
    uint64_t lines[2]; // the second is 0 if it was seen once
} Series;

// Ready when zeroed but for the two allocators. Belongs to one thread at a time.
typedef struct {
    Allocator *allocator;
    Lines lines;
    Names keys; // numbered as the series are
    Names endpoints;
    Names pools;
    ARRAY(Series) series;
    bool lacks_last_line_end;
} ScrapeReader;

static inline bool metric_is_counter(Metric metric) {
    return metric < METRIC_CONNECTIONS;
}

// Whether an input that begins like this is Prometheus text. It looks at SCRAPE_SNIFF_BYTES.
bool scrape_begins(Slice bytes);

// Pieces may be cut anywhere. After a failure, only scrape_free may follow.
bool scrape_feed(ScrapeReader *reader, Slice piece, Problem *problem);
bool scrape_finish(ScrapeReader *reader, Problem *problem);

void scrape_free(ScrapeReader *reader);

#endif
