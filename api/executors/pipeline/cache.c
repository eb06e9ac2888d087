#include "api/executors/pipeline/cache.h"

#include "api/base/clock.h"
#include "api/executors/pipeline/turn.h"

static bool assign_now(Handle *handle, Chore chore) {
    bool was_listed;
    if (handle_assign(handle, chore, &was_listed)) {
        take_turns(handle, WORK_STORE);
    }
    return was_listed;
}

static void assign_later(Handle *handle, Chore chore) {
    bool was_listed;
    if (handle_assign(handle, chore, &was_listed)) {
        schedule_turns(handle, WORK_STORE);
    }
}

static void assign_later_by_id(Service *service, const char *id, Chore chore) {
    Handle *handle = table_find(&service->table, id);
    if (handle) {
        assign_later(handle, chore);
        handle_release(handle);
    }
}

bool cache_evict(Handle *handle) {
    return assign_now(handle, CHORE_DROP);
}

static bool evict_and_count(Handle *handle, void *count) {
    *(int64_t *)count += cache_evict(handle);
    return false;
}

int64_t cache_evict_prefix(Service *service, const char *prefix) {
    int64_t count = 0;
    table_walk(&service->table, (IdRange){prefix, "", SIZE_MAX}, evict_and_count, &count);
    return count;
}

void cache_evict_later(Service *service, const char *id) {
    assign_later_by_id(service, id, CHORE_DROP);
}

// The fuller the budget, the fresher the executors that must go.
typedef struct {
    size_t above_sixteenths;
    int64_t idle_seconds;
} Pressure;

static const Pressure GENTLE = {4, 60};
static const Pressure FIRM = {6, 2};
static const Pressure URGENT = {8, 0}; // executors stop at 12, and one may take 4

static bool uses_more_than(const Service *service, size_t sixteenths) {
    return service->budget.used > service->budget.limit / 16 * sixteenths;
}

// It goes on a little further than it must, so that the next walk is some way off.
static bool shed_one(Handle *handle, void *context) {
    const Pressure *pressure = context;
    int64_t idle_micros = monotonic_micros() - handle->touched_at_micros;
    if (idle_micros >= pressure->idle_seconds * MICROS_PER_SECOND) {
        assign_now(handle, CHORE_SHED);
    }
    return !uses_more_than(handle->service, pressure->above_sixteenths - 1);
}

static void shed(Service *service, Pressure pressure) {
    if (service->store && service->loaded_executors > 0 &&
        uses_more_than(service, pressure.above_sixteenths)) {
        table_walk(&service->table, (IdRange){"", "", 1}, shed_one, &pressure);
    }
}

void cache_make_room(Service *service) {
    if (uses_more_than(service, URGENT.above_sixteenths)) {
        shed(service, FIRM);
        shed(service, URGENT);
    }
}

void cache_trim(Service *service) {
    shed(service, GENTLE);
    shed(service, FIRM);
    shed(service, URGENT);
}

static bool recheck(Handle *handle, void *context) {
    (void)context;
    assign_later(handle, CHORE_CATCH_UP);
    return false;
}

static void note_change(StoreVisitor *visitor, const char *id, const char *summary) {
    (void)summary;
    Service *service = CONTAINER_OF(visitor, Service, on_change);
    if (id) {
        assign_later_by_id(service, id, CHORE_CATCH_UP);
    } else if (service->waiters > 0) {
        table_walk(&service->table, EVERY_ID, recheck, NULL);
    }
}

void cache_follow_store(Service *service) {
    if (service->store && service->store->subscribe) {
        service->on_change.visit = note_change;
        service->store->subscribe(service->store, &service->on_change);
    }
}
