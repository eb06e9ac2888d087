// Housekeeping is the work that a timer starts, and no operation. Its main job is --idle-ttl.
// Without a store it expires executors itself. With one, it saves which executors were used, and
// the store removes the rest.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_HOUSEKEEPING_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_HOUSEKEEPING_H

#include "api/executors/pipeline/registry.h"

// How often to call housekeeping_run; 0 when it has nothing to do.
int64_t housekeeping_period_micros(const Registry *registry);

// Probes the store, expires idle executors and trims the cache. One call at a time; it may block.
void housekeeping_run(Registry *registry, int64_t now_micros);

#endif
