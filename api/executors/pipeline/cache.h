// Taking executors out of memory. With a store the handle table is a cache of it; without one, to
// evict is to delete. Thread-safe, but it may block, so not for an HTTP thread.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_CACHE_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_CACHE_H

#include "api/routes/service.h"

// Returns whether there was an executor.
bool cache_evict(Handle *handle);
// Evicts the executors whose ids have this prefix, and counts them.
int64_t cache_evict_prefix(Service *service, const char *prefix);
// Only schedules the work, as a store's callback must.
void cache_evict_later(Service *service, const char *id);

// With a store: sheds idle executors, coldest first, until any one executor has room to grow.
void cache_make_room(Service *service);
// The same, and also sheds those long unused while the budget is far from full.
void cache_trim(Service *service);

// Has changes that other nodes make wake this node's watchers.
void cache_follow_store(Service *service);

#endif
