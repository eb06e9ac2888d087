#include "api/executors/pipeline/table.h"

#include "api/executors/pipeline/handle.h"

static int compare_handles(const Handle *a, const Handle *b) {
    return strcmp(a->id, b->id);
}

RB_GENERATE_INTERNAL(HandleTree, Handle, tree, compare_handles, __attribute__((unused)) static)

static size_t size_for(const char *id) {
    return sizeof(Handle) + strlen(id) + 1;
}

// These three need the mutex.

static void discard(HandleTable *table, Handle *handle) {
    RB_REMOVE(HandleTree, &table->by_id, handle);
    handle_destroy(handle);
    allocator_free(&table->memory.allocator, handle, size_for(handle->id));
}

// The first handle whose id is `from` or later; with `strictly`, later.
static Handle *first_from(HandleTable *table, const char *from, bool strictly) {
    Handle *best = NULL;
    for (Handle *handle = RB_ROOT(&table->by_id); handle;) {
        int order = strcmp(handle->id, from);
        if (order == 0 && !strictly) {
            return handle;
        }
        best = order > 0 ? handle : best;
        handle = order > 0 ? RB_LEFT(handle, tree) : RB_RIGHT(handle, tree);
    }
    return best;
}

static Handle *look_up(HandleTable *table, const char *id) {
    Handle *handle = first_from(table, id, false);
    return handle && strcmp(handle->id, id) == 0 ? handle : NULL;
}

static Handle *retain_and_unlock(HandleTable *table, Handle *handle) {
    if (handle) {
        handle_retain(handle);
    }
    pthread_mutex_unlock(&table->mutex);
    return handle;
}

void table_init(HandleTable *table, Budget *budget) {
    *table = (HandleTable){.memory = account_open(budget, SPEND_REGARDLESS, SIZE_MAX)};
    pthread_mutex_init(&table->mutex, NULL);
}

void table_destroy(HandleTable *table) {
    while (!RB_EMPTY(&table->by_id)) {
        discard(table, RB_ROOT(&table->by_id));
    }
    pthread_mutex_destroy(&table->mutex);
}

Handle *table_acquire(Service *service, const char *id) {
    HandleTable *table = &service->table;
    pthread_mutex_lock(&table->mutex);
    Handle *handle = look_up(table, id);
    if (!handle && (handle = allocator_alloc(&table->memory.allocator, size_for(id)))) {
        handle_init(handle, service, id);
        RB_INSERT(HandleTree, &table->by_id, handle);
    }
    return retain_and_unlock(table, handle);
}

Handle *table_find(HandleTable *table, const char *id) {
    pthread_mutex_lock(&table->mutex);
    return retain_and_unlock(table, look_up(table, id));
}

static Handle *next_in_range(HandleTable *table, const char *prefix, const char *after) {
    bool is_under_way = strcmp(after, prefix) >= 0;
    pthread_mutex_lock(&table->mutex);
    Handle *handle = first_from(table, is_under_way ? after : prefix, is_under_way);
    bool has_prefix = handle && strncmp(handle->id, prefix, strlen(prefix)) == 0;
    return retain_and_unlock(table, has_prefix ? handle : NULL);
}

void handle_retain(Handle *handle) {
    handle->references++;
}

// The handle of an executor that was shed stays until its last touch has reached the store.
static bool holds_nothing(const Handle *handle) {
    return handle->incarnation == 0 &&
           !(handle->published_incarnation > 0 && handle_has_unsaved_touch(handle));
}

// The count reaches 0 only under the mutex, so no look-up can revive a handle that is going. With
// no reference there is no owner either, which makes the owner's members safe to read.
void handle_release(Handle *handle) {
    for (int count = handle->references; count > 1;) {
        if (atomic_compare_exchange_weak(&handle->references, &count, count - 1)) {
            return;
        }
    }
    HandleTable *table = &handle->service->table;
    pthread_mutex_lock(&table->mutex);
    if (--handle->references == 0 && holds_nothing(handle)) {
        discard(table, handle);
    }
    pthread_mutex_unlock(&table->mutex);
}

void table_walk(HandleTable *table, IdRange range, bool (*visit)(Handle *handle, void *context),
                void *context) {
    Handle *handle = next_in_range(table, range.prefix, range.after);
    while (handle) {
        range.limit -= visit(handle, context);
        Handle *next = range.limit > 0 ? next_in_range(table, range.prefix, handle->id) : NULL;
        handle_release(handle);
        handle = next;
    }
}
