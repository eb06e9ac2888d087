// A run's settings and results as one flat list, from which both JSON and CSV are written.
#ifndef STEPPOOL_API_STUDY_POOL_METRICS_H
#define STEPPOOL_API_STUDY_POOL_METRICS_H

#include "api/base/clock.h"
#include "core/sim/run.h"

typedef struct {
    const char *group; // the JSON object that holds it, or NULL; compared by address
    const char *name;
    double number;
    const char *word; // the value, if it is no number
    bool is_boolean;
} Metric;

enum { POOL_METRICS = 7, RUN_METRICS = POOL_METRICS + 31 };

typedef struct {
    Metric items[RUN_METRICS];
    size_t count;
} Metrics;

Metrics metrics_of_pool(const Config *config);

// Begins with the pool's.
Metrics metrics_of_run(const RunResult *result);

typedef struct {
    char text[32];
} MetricText;

// The value alone, without quotes.
MetricText metric_format(const Metric *metric);

#endif
