// What happens to executors without a request of their own: eviction, expiry, and news from other
// nodes. Thread-safe, but it may block, so not for an HTTP thread.
#ifndef STEPPOOL_API_PIPELINE_HOUSEKEEPING_H
#define STEPPOOL_API_PIPELINE_HOUSEKEEPING_H

#include "api/service.h"

// How often to call housekeep; 0 when it has nothing to do.
int64_t housekeeping_period_micros(const Service *service);

// Probes the store, expires idle executors and trims the cache. One call at a time.
void housekeep(Service *service);

// Frees the executors in memory whose ids have this prefix, and counts them. Without a store that
// deletes them; with one, the next request reloads whatever is still stored.
int64_t evict_prefix(Service *service, const char *prefix);

// With a store, and when growth is about to be refused, frees executors that no request is using.
void shed_cached_executors(Service *service);

// Has changes that other nodes make wake this node's watchers.
void follow_other_nodes(Service *service);

#endif
