#include "api/executors/pipeline/housekeeping.h"

#include "api/base/clock.h"
#include "api/executors/pipeline/cache.h"
#include "core/base/minmax.h"

enum { TOUCHES_AT_ONCE = 256 };

#define QUICKEST_SWEEP_MICROS (MICROS_PER_SECOND / 4)
#define SLOWEST_SWEEP_MICROS (60 * MICROS_PER_SECOND)

static int64_t idle_ttl_micros(const Registry *registry) {
    return registry->limits.idle_ttl_seconds * MICROS_PER_SECOND;
}

// A walk holds one reference itself.
static bool is_in_use(const Handle *handle) {
    return handle->references > 1;
}

static bool expire(Handle *handle, void *now) {
    int64_t idle_micros = *(int64_t *)now - handle->touched_at_micros;
    if (!is_in_use(handle) && idle_micros > idle_ttl_micros(handle->registry)) {
        cache_evict(handle);
    }
    return false;
}

typedef struct {
    StoreVisitor visitor;
    Registry *registry;
    char ids[TOUCHES_AT_ONCE][NAME_SIZE];
    size_t count;
    bool failed;
} Sweep;

static void save_touches(Sweep *sweep) {
    Store *store = sweep->registry->store;
    const char *ids[TOUCHES_AT_ONCE];
    for (size_t i = 0; i < sweep->count; i++) {
        ids[i] = sweep->ids[i];
    }
    sweep->failed |= sweep->count > 0 && store->touch(store, ids, sweep->count) != STORE_OK;
    sweep->count = 0;
}

static bool gather_touch(Handle *handle, void *context) {
    Sweep *sweep = context;
    if (is_in_use(handle) || handle_has_unsaved_touch(handle)) {
        memcpy(sweep->ids[sweep->count++], handle->id, strlen(handle->id) + 1);
    }
    if (sweep->count == TOUCHES_AT_ONCE) {
        save_touches(sweep);
    }
    return sweep->failed;
}

static void on_expired(StoreVisitor *visitor, const char *id, const char *summary) {
    (void)summary;
    cache_evict_later(CONTAINER_OF(visitor, Sweep, visitor)->registry, id);
}

static int64_t sweep_period_micros(const Registry *registry) {
    int64_t period = idle_ttl_micros(registry) / 10;
    return max_of(min_of(period, SLOWEST_SWEEP_MICROS), QUICKEST_SWEEP_MICROS);
}

// Reads reach the store only once a sweep, so expiry allows for touches that other nodes still
// hold. Time for which this server was not running does not count against anyone.
static bool sweep_store(Registry *registry, int64_t now) {
    Sweep sweep = {.visitor = {on_expired}, .registry = registry};
    registry_walk(registry, (IdRange){"", "", 1}, gather_touch, &sweep);
    save_touches(&sweep);
    int64_t idle_micros = idle_ttl_micros(registry) + 2 * sweep_period_micros(registry);
    if (!sweep.failed && now - registry->started_at_micros > idle_micros) {
        registry->store->remove_idle(registry->store, idle_micros / MICROS_PER_MILLI,
                                     &sweep.visitor);
    }
    return !sweep.failed;
}

static void sweep_idle(Registry *registry, int64_t now) {
    if (!registry->store) {
        registry_walk(registry, EVERY_ID, expire, &now);
    }
    if (!registry->store || sweep_store(registry, now)) {
        registry->swept_at_micros = now;
    }
}

int64_t housekeeping_period_micros(const Registry *registry) {
    if (idle_ttl_micros(registry) > 0) {
        return QUICKEST_SWEEP_MICROS;
    }
    return registry->store ? MICROS_PER_SECOND : 0;
}

void housekeeping_run(Registry *registry, int64_t now_micros) {
    // Runs start after uneven delays, so work goes to the run that is nearest to its time.
    int64_t due_micros = now_micros + housekeeping_period_micros(registry) / 2;
    if (registry->store && registry->probed_at_micros + MICROS_PER_SECOND <= due_micros) {
        registry->probed_at_micros = now_micros;
        registry->store->probe(registry->store);
    }
    if (idle_ttl_micros(registry) > 0 &&
        registry->swept_at_micros + sweep_period_micros(registry) <= due_micros) {
        sweep_idle(registry, now_micros);
    }
    cache_trim(registry);
}
