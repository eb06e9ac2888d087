// Records whether a store can write, and logs one line each time that changes. Thread-safe.
#ifndef STEPPOOL_SERVER_STORE_HEALTH_H
#define STEPPOOL_SERVER_STORE_HEALTH_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// Healthy when zeroed.
typedef struct {
    atomic_bool has_failed;
    _Atomic int64_t quiet_until_micros;
} Health;

void health_fail(Health *health, const char *reason);
void health_recover(Health *health);

// Logs an error that affects one call and leaves the store healthy. Clients can repeat such calls
// often, so at most one line is logged every few seconds.
void health_log_error(Health *health, const char *reason);

#endif
