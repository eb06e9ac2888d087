// Whether a store can write, with one log line for each change. Thread-safe.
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

// Logs a fault that concerns one call and leaves the store healthy. Clients can repeat such calls
// at will, so at most one line is logged every few seconds.
void health_complain(Health *health, const char *reason);

#endif
