// What is done by the clock and not for a request: chiefly --idle-ttl.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_HOUSEKEEPING_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_HOUSEKEEPING_H

#include "api/routes/service.h"

// How often to call housekeep; 0 when it has nothing to do.
int64_t housekeeping_period_micros(const Service *service);

// Probes the store, expires idle executors and trims the cache. One call at a time; it may block.
void housekeep(Service *service);

#endif
