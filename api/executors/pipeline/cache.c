#include "api/executors/pipeline/cache.h"

#include "api/base/clock.h"

static void release_or_schedule(Handle *handle) {
    if (!registry_release_if_done(handle)) {
        handle_schedule(handle, WORK_STORE);
    }
}

// If some operation wants the executor, the eviction stays pending, and the pipeline ends it: only
// the store can say what a watcher should be told.
bool cache_evict(Handle *handle) {
    bool was_listed;
    if (handle_request_eviction(handle, &was_listed)) {
        handle_drop(handle);
        if (handle_take_actions_if_unwanted(handle)) {
            handle_publish(handle);
        }
        release_or_schedule(handle);
    }
    return was_listed;
}

static bool evict_and_count(Handle *handle, void *count) {
    *(int64_t *)count += cache_evict(handle);
    return false;
}

int64_t cache_evict_prefix(Registry *registry, const char *prefix) {
    int64_t count = 0;
    registry_walk(registry, (IdRange){prefix, "", SIZE_MAX}, evict_and_count, &count);
    return count;
}

void cache_evict_later(Registry *registry, const char *id) {
    Handle *handle = registry_find(registry, id);
    if (!handle) {
        return;
    }
    bool was_listed;
    if (handle_request_eviction(handle, &was_listed)) {
        handle_schedule(handle, WORK_STORE);
    }
    registry_release(handle);
}

// Which executors to unload, and how far.
typedef struct {
    int64_t idle_seconds;
    size_t wanted_used;
} Unloading;

// It goes on a little further than it must, so that the next walk is some way off.
static bool unload_one(Handle *handle, void *context) {
    const Unloading *unloading = context;
    const Budget *budget = handle->registry->budget;
    int64_t idle_micros = monotonic_micros() - handle->touched_at_micros;
    if (idle_micros >= unloading->idle_seconds * MICROS_PER_SECOND &&
        handle_claim_if_idle(handle)) {
        handle_drop(handle); // not published, so that watchers stay parked
        release_or_schedule(handle);
    }
    return budget->used + budget->limit / 16 <= unloading->wanted_used;
}

static void unload(Registry *registry, Unloading unloading) {
    if (registry->store && registry->loaded_executors > 0 &&
        registry->budget->used > unloading.wanted_used) {
        registry_walk(registry, (IdRange){"", "", 1}, unload_one, &unloading);
    }
}

// The fuller the budget, the fresher the executors that must go.
enum { LONG_IDLE_SECONDS = 60, BRIEF_IDLE_SECONDS = 2 };
enum { LOW_PRESSURE = 4, MEDIUM_PRESSURE = 6, HIGH_PRESSURE = 8 }; // in sixteenths

static size_t sixteenths(const Registry *registry, size_t count) {
    return registry->budget->limit / 16 * count;
}

static void relieve_pressure(Registry *registry) {
    unload(registry, (Unloading){BRIEF_IDLE_SECONDS, sixteenths(registry, MEDIUM_PRESSURE)});
    unload(registry, (Unloading){0, sixteenths(registry, HIGH_PRESSURE)});
}

// Executors stop at 12 sixteenths, and one may take 4.
void cache_make_room(Registry *registry) {
    if (registry->budget->used > sixteenths(registry, HIGH_PRESSURE)) {
        relieve_pressure(registry);
    }
}

void cache_trim(Registry *registry) {
    unload(registry, (Unloading){LONG_IDLE_SECONDS, sixteenths(registry, LOW_PRESSURE)});
    relieve_pressure(registry);
}

static void reclaim(void *registry, size_t wanted_used) {
    unload(registry, (Unloading){BRIEF_IDLE_SECONDS, wanted_used});
    unload(registry, (Unloading){0, wanted_used});
}

void cache_yield_to_requests(Registry *registry) {
    registry->budget->reclaim = reclaim;
    registry->budget->reclaim_context = registry;
}

static bool catch_up_later(Handle *handle, void *context) {
    (void)context;
    if (handle_request_catch_up(handle)) {
        handle_schedule(handle, WORK_STORE);
    }
    return false;
}

static void on_store_change(StoreVisitor *visitor, const char *id, const char *summary) {
    (void)summary;
    Registry *registry = CONTAINER_OF(visitor, Registry, on_change);
    if (!id) {
        if (registry->waiters > 0) {
            registry_walk(registry, EVERY_ID, catch_up_later, NULL);
        }
        return;
    }
    Handle *handle = registry_find(registry, id);
    if (handle) {
        catch_up_later(handle, NULL);
        registry_release(handle);
    }
}

void cache_follow_store(Registry *registry) {
    if (registry->store && registry->store->subscribe) {
        registry->on_change.visit = on_store_change;
        registry->store->subscribe(registry->store, &registry->on_change);
    }
}
