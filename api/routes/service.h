// The service is everything that requests share: the memory budget, the executors, the store and
// the counters. The server makes one, and each request points to it.
#ifndef STEPPOOL_API_ROUTES_SERVICE_H
#define STEPPOOL_API_ROUTES_SERVICE_H

#include "api/executors/pipeline/registry.h"
#include "api/executors/store.h"
#include "api/routes/http_metrics.h"

extern const char STEPPOOL_VERSION[];

// A file embedded in the binary.
typedef struct Asset {
    const char *name; // NULL ends a list
    const char *content_type;
    const char *bytes;
    size_t length;
} Asset;

typedef struct {
    int64_t max_executors;
    int64_t max_memory_bytes;
    int64_t max_waiters;
    int64_t idle_ttl_seconds; // 0 for never
} Limits;

// What the service borrows, for as long as it lives.
typedef struct {
    Limits limits;
    Allocator *allocator; // thread-safe
    Scheduler *scheduler;
    Store *store; // NULL for memory only
    const Asset *assets;
} ServiceSetup;

// Thread-safe, and must not move.
struct Service {
    Scheduler *scheduler;
    Store *store;
    const Asset *assets;
    Budget budget;
    Registry registry;
    HttpMetrics metrics;
    _Atomic int64_t simulations; // requests that are being read or run
    atomic_size_t unsent_bytes;  // large replies to reads, until their clients have taken them
};

// Call before any request is opened.
void service_init(Service *service, const ServiceSetup *setup);

// Every request must have been closed, every job must have ended, and the store must be closed.
void service_destroy(Service *service);

#endif
