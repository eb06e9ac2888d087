// Counts of requests, kept for GET /metrics. Empty when zeroed, and thread-safe.
#ifndef STEPPOOL_API_ROUTES_HTTP_METRICS_H
#define STEPPOOL_API_ROUTES_HTTP_METRICS_H

#include "api/routes/routes.h"

enum { STATUS_KINDS = 16, LATENCY_BUCKETS = 12 };

typedef struct {
    _Atomic int64_t by_status[STATUS_KINDS];
    _Atomic int64_t by_latency[LATENCY_BUCKETS];
    _Atomic int64_t total_micros;
} RouteMetrics;

typedef struct {
    RouteMetrics routes[MAX_ROUTES + 1]; // the place after the last route is for "no route"
    _Atomic int64_t connections;
} HttpMetrics;

// `route` may be NULL.
void http_metrics_count_request(HttpMetrics *metrics, const Route *route, unsigned status,
                                int64_t micros);

// Writes the request counts and latencies in Prometheus's text format.
void http_metrics_render(const HttpMetrics *metrics, Buffer *out);

// Writes the HELP and TYPE lines that go before a metric's samples.
void http_metrics_render_header(Buffer *out, const char *name, const char *type, const char *help);

#endif
