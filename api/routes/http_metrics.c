#include "api/routes/http_metrics.h"

#include <inttypes.h>

#include "api/base/clock.h"

static const unsigned STATUSES[STATUS_KINDS] = {200, 201, 204, 304, 400, 401, 403, 404,
                                                405, 409, 412, 413, 422, 500, 503, 507};

// The last bucket has no bound.
static const int64_t BOUNDS_MICROS[LATENCY_BUCKETS - 1] = {
    50, 100, 250, 1000, 2500, 10000, 25000, 100000, 1000000, 10000000, 60000000};

void http_metrics_count_request(HttpMetrics *metrics, const Route *route, unsigned status,
                                int64_t micros) {
    RouteMetrics *counts = &metrics->routes[route ? (size_t)(route - ROUTES) : ROUTE_COUNT];
    size_t kind = 0;
    while (kind < STATUS_KINDS - 1 && STATUSES[kind] < status) {
        kind++;
    }
    size_t bucket = 0;
    while (bucket < LATENCY_BUCKETS - 1 && BOUNDS_MICROS[bucket] < micros) {
        bucket++;
    }
    counts->by_status[kind]++;
    counts->by_latency[bucket]++;
    counts->total_micros += micros;
}

void http_metrics_render_header(Buffer *out, const char *name, const char *type, const char *help) {
    buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static const char *operation_at(size_t index) {
    return index < ROUTE_COUNT ? ROUTES[index].operation_id : "none";
}

static double seconds(int64_t micros) {
    return (double)micros / MICROS_PER_SECOND;
}

static void render_counts(const RouteMetrics *counts, const char *operation, Buffer *out) {
    for (size_t kind = 0; kind < STATUS_KINDS; kind++) {
        int64_t count = counts->by_status[kind];
        if (count > 0) {
            buffer_printf(out,
                          "steppool_requests_total{operation=\"%s\",status=\"%u\"} %" PRId64 "\n",
                          operation, STATUSES[kind], count);
        }
    }
}

static void render_latency(const RouteMetrics *counts, const char *name, const char *operation,
                           Buffer *out) {
    int64_t up_to[LATENCY_BUCKETS];
    int64_t total = 0;
    for (size_t bucket = 0; bucket < LATENCY_BUCKETS; bucket++) {
        up_to[bucket] = total += counts->by_latency[bucket];
    }
    if (total == 0) {
        return;
    }
    for (size_t bucket = 0; bucket < LATENCY_BUCKETS - 1; bucket++) {
        buffer_printf(out, "%s_bucket{operation=\"%s\",le=\"%g\"} %" PRId64 "\n", name, operation,
                      seconds(BOUNDS_MICROS[bucket]), up_to[bucket]);
    }
    buffer_printf(out, "%s_bucket{operation=\"%s\",le=\"+Inf\"} %" PRId64 "\n", name, operation,
                  total);
    buffer_printf(out, "%s_sum{operation=\"%s\"} %.6f\n", name, operation,
                  seconds(counts->total_micros));
    buffer_printf(out, "%s_count{operation=\"%s\"} %" PRId64 "\n", name, operation, total);
}

void http_metrics_render(const HttpMetrics *metrics, Buffer *out) {
    static const char LATENCY[] = "steppool_request_duration_seconds";
    http_metrics_render_header(out, "steppool_requests_total", "counter", "Requests answered.");
    for (size_t i = 0; i <= ROUTE_COUNT; i++) {
        render_counts(&metrics->routes[i], operation_at(i), out);
    }
    http_metrics_render_header(out, LATENCY, "histogram",
                               "Time from a request's headers to its reply.");
    for (size_t i = 0; i <= ROUTE_COUNT; i++) {
        render_latency(&metrics->routes[i], LATENCY, operation_at(i), out);
    }
}
