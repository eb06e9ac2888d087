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

// The fuller the budget, the fresher the executors that must go.
typedef struct {
    size_t above_sixteenths;
    int64_t idle_seconds;
} Pressure;

static const Pressure LOW_PRESSURE = {4, 60};
static const Pressure MEDIUM_PRESSURE = {6, 2};
static const Pressure HIGH_PRESSURE = {8, 0}; // executors stop at 12, and one may take 4

static bool uses_more_than(const Registry *registry, size_t sixteenths) {
    return registry->budget->used > registry->budget->limit / 16 * sixteenths;
}

// It goes on a little further than it must, so that the next walk is some way off.
static bool unload_one(Handle *handle, void *context) {
    const Pressure *pressure = context;
    int64_t idle_micros = monotonic_micros() - handle->touched_at_micros;
    if (idle_micros >= pressure->idle_seconds * MICROS_PER_SECOND && handle_claim_if_idle(handle)) {
        handle_drop(handle); // not published, so that watchers stay parked
        release_or_schedule(handle);
    }
    return !uses_more_than(handle->registry, pressure->above_sixteenths - 1);
}

static void unload(Registry *registry, Pressure pressure) {
    if (registry->store && registry->loaded_executors > 0 &&
        uses_more_than(registry, pressure.above_sixteenths)) {
        registry_walk(registry, (IdRange){"", "", 1}, unload_one, &pressure);
    }
}

void cache_make_room(Registry *registry) {
    if (uses_more_than(registry, HIGH_PRESSURE.above_sixteenths)) {
        unload(registry, MEDIUM_PRESSURE);
        unload(registry, HIGH_PRESSURE);
    }
}

void cache_trim(Registry *registry) {
    unload(registry, LOW_PRESSURE);
    unload(registry, MEDIUM_PRESSURE);
    unload(registry, HIGH_PRESSURE);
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
