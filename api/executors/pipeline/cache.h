// Takes executors out of memory. With a store, the registry is a cache of it; without one, to evict
// is to delete.
//
// Nothing here serves an operation or reads the store. It frees an executor only when its handle
// has no owner, and otherwise leaves that to the owner. Operations that come meanwhile go to a
// worker. All is thread-safe, but freeing can be slow, so it is not for an event loop.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_CACHE_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_CACHE_H

#include "api/executors/pipeline/registry.h"

// For an executor that is gone, or may be: its watchers are told. Returns whether there was one.
bool cache_evict(Handle *handle);
// Evicts the executors whose ids have this prefix, and counts them.
int64_t cache_evict_prefix(Registry *registry, const char *prefix);
// Only schedules the work, as a store's callback must.
void cache_evict_later(Registry *registry, const char *id);

// With a store: unloads idle executors until any one executor has room to grow, beginning with
// those unused for a while. They still exist, so their watchers notice nothing.
void cache_make_room(Registry *registry);
// The same, and also unloads those long unused while the budget is far from full.
void cache_trim(Registry *registry);

// Makes the budget unload idle executors before it refuses an allocation. That is rare, so it may
// happen on any thread. No allocation that can be refused may hold the registry's or a handle's
// mutex.
void cache_yield_to_requests(Registry *registry);

// Makes changes by other nodes wake this node's watchers.
void cache_follow_store(Registry *registry);

#endif
