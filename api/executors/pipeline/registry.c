#include "api/executors/pipeline/registry.h"

#include <assert.h>
#include <inttypes.h>

#include "api/base/clock.h"

static int compare_handles(const Handle *a, const Handle *b) {
    return strcmp(a->id, b->id);
}

RB_GENERATE_INTERNAL(HandleTree, Handle, tree, compare_handles, __attribute__((unused)) static)

static size_t size_for(const char *id) {
    return sizeof(Handle) + strlen(id) + 1;
}

// These three need the mutex.

static void discard(Registry *registry, Handle *handle) {
    RB_REMOVE(HandleTree, &registry->by_id, handle);
    handle_destroy(handle);
    allocator_free(&registry->memory.allocator, handle, size_for(handle->id));
}

// The first handle whose id is `from` or later; with `strictly`, later.
static Handle *first_from(Registry *registry, const char *from, bool strictly) {
    Handle *best = NULL;
    for (Handle *handle = RB_ROOT(&registry->by_id); handle;) {
        int order = strcmp(handle->id, from);
        if (order == 0 && !strictly) {
            return handle;
        }
        best = order > 0 ? handle : best;
        handle = order > 0 ? RB_LEFT(handle, tree) : RB_RIGHT(handle, tree);
    }
    return best;
}

static Handle *look_up(Registry *registry, const char *id) {
    Handle *handle = first_from(registry, id, false);
    return handle && strcmp(handle->id, id) == 0 ? handle : NULL;
}

static Handle *retain_and_unlock(Registry *registry, Handle *handle) {
    if (handle) {
        handle->references++;
    }
    pthread_mutex_unlock(&registry->mutex);
    return handle;
}

void registry_init(Registry *registry, RegistryLimits limits, Budget *budget, Scheduler *scheduler,
                   Store *store) {
    assert(budget && scheduler);
    *registry = (Registry){
        .limits = limits,
        .budget = budget,
        .scheduler = scheduler,
        .store = store,
        .memory = account_open(budget, SPEND_REGARDLESS, SIZE_MAX),
        .started_at_micros = monotonic_micros(),
    };
    pthread_mutex_init(&registry->mutex, NULL);
}

void registry_destroy(Registry *registry) {
    while (!RB_EMPTY(&registry->by_id)) {
        discard(registry, RB_ROOT(&registry->by_id));
    }
    pthread_mutex_destroy(&registry->mutex);
}

Handle *registry_acquire(Registry *registry, const char *id, void (*run)(Job *job)) {
    pthread_mutex_lock(&registry->mutex);
    Handle *handle = look_up(registry, id);
    if (!handle && (handle = allocator_alloc(&registry->memory.allocator, size_for(id)))) {
        handle_init(handle, registry, id, run);
        RB_INSERT(HandleTree, &registry->by_id, handle);
    }
    return retain_and_unlock(registry, handle);
}

Handle *registry_find(Registry *registry, const char *id) {
    pthread_mutex_lock(&registry->mutex);
    return retain_and_unlock(registry, look_up(registry, id));
}

static Handle *next_in_range(Registry *registry, const char *prefix, const char *after) {
    bool is_under_way = strcmp(after, prefix) >= 0;
    pthread_mutex_lock(&registry->mutex);
    Handle *handle = first_from(registry, is_under_way ? after : prefix, is_under_way);
    bool has_prefix = handle && strncmp(handle->id, prefix, strlen(prefix)) == 0;
    return retain_and_unlock(registry, has_prefix ? handle : NULL);
}

// The handle of an executor that was unloaded stays until its last touch has reached the store.
static bool holds_nothing(const Handle *handle) {
    return handle->incarnation == 0 &&
           !(handle->published_incarnation > 0 && handle_has_unsaved_touch(handle));
}

// The count reaches 0 only under the mutex, so no look-up can revive a handle that is going. With
// no reference there is no owner either, which makes the owner's members safe to read.
void registry_release(Handle *handle) {
    assert(handle->references > 0);
    for (int count = handle->references; count > 1;) {
        if (atomic_compare_exchange_weak(&handle->references, &count, count - 1)) {
            return;
        }
    }
    Registry *registry = handle->registry;
    pthread_mutex_lock(&registry->mutex);
    if (--handle->references == 0 && holds_nothing(handle)) {
        discard(registry, handle);
    }
    pthread_mutex_unlock(&registry->mutex);
}

bool registry_release_if_done(Handle *handle) {
    if (!handle_disown(handle)) {
        return false;
    }
    registry_release(handle);
    return true;
}

void registry_walk(Registry *registry, IdRange range, bool (*visit)(Handle *handle, void *context),
                   void *context) {
    Handle *handle = next_in_range(registry, range.prefix, range.after);
    while (handle) {
        range.limit -= visit(handle, context);
        Handle *next = range.limit > 0 ? next_in_range(registry, range.prefix, handle->id) : NULL;
        registry_release(handle);
        handle = next;
    }
}

bool registry_check_running(const Registry *registry, Problem *problem) {
    if (registry->is_stopping) {
        return problem_set(problem, PROBLEM_BUSY, NULL, "The server is shutting down.");
    }
    return true;
}

bool registry_check_store(const Registry *registry, StoreStatus status, Problem *problem) {
    switch (status) {
    case STORE_OK:
        return true;
    case STORE_CONFLICT:
        return problem_set(
            problem, PROBLEM_BUSY, NULL,
            "Other nodes keep changing this executor first. Nothing was done; retry.");
    case STORE_FULL:
        return problem_set(problem, PROBLEM_OUT_OF_CAPACITY, NULL,
                           "There are already %" PRId64
                           " executors, the limit. Delete some, or raise "
                           "--max-executors.",
                           registry->limits.max_executors);
    case STORE_UNKNOWN:
        return problem_set(
            problem, PROBLEM_OUTCOME_UNKNOWN, NULL,
            "The database went away during the commit, so the change may or may not have "
            "been made. A retry with If-Match is safe.");
    default:
        return problem_set(
            problem, PROBLEM_STORAGE_FAILED, NULL,
            "The store failed, and nothing was changed. The server's log has the cause.");
    }
}
