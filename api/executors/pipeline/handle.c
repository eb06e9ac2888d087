#include "api/executors/pipeline/handle.h"

#include <assert.h>

#include "api/base/clock.h"
#include "api/executors/pipeline/registry.h"

// No real incarnation: it keeps the executor unlisted until the next publication.
enum { BEING_DROPPED = -1 };

void handle_init(Handle *handle, Registry *registry, const char *id, void (*run)(Job *job)) {
    handle->registry = registry;
    handle->job.run = run;
    handle->touched_at_micros = monotonic_micros();
    handle->memory =
        account_open(registry->budget, SPEND_ON_EXECUTORS, budget_executor_share(registry->budget));
    pthread_mutex_init(&handle->mutex, NULL);
    TAILQ_INIT(&handle->waiting);
    for (size_t i = 0; i < COUNT_OF(handle->parked); i++) {
        TAILQ_INIT(&handle->parked[i]);
    }
    memcpy(handle->id, id, strlen(id) + 1);
}

void handle_destroy(Handle *handle) {
    handle_drop(handle);
    pthread_mutex_destroy(&handle->mutex);
}

// The helpers down to handle_enqueue need the mutex.

static bool claim(Handle *handle) {
    if (handle->owned) {
        return false;
    }
    handle->owned = true;
    handle->references++;
    return true;
}

static bool has_watchers(const Handle *handle) {
    for (size_t i = 0; i < COUNT_OF(handle->parked); i++) {
        if (!TAILQ_EMPTY(&handle->parked[i])) {
            return true;
        }
    }
    return false;
}

static struct OperationList *parked_for(Handle *handle, Await awaited) {
    assert(awaited != AWAIT_NOTHING);
    return &handle->parked[awaited - 1];
}

static void requeue(Handle *handle, Operation *operation) {
    TAILQ_REMOVE(parked_for(handle, operation->awaits), operation, link);
    operation->is_parked = false;
    TAILQ_INSERT_TAIL(&handle->waiting, operation, link);
}

static void wake(Handle *handle, Await awaited) {
    for (Operation *operation; (operation = TAILQ_FIRST(parked_for(handle, awaited)));) {
        requeue(handle, operation);
    }
}

static bool is_listed(const Handle *handle) {
    return handle->published_incarnation > 0 && !handle->actions.evict;
}

static bool is_wanted(const Handle *handle) {
    return !TAILQ_EMPTY(&handle->waiting) || has_watchers(handle);
}

static Actions take_actions(Handle *handle) {
    Actions actions = handle->actions;
    handle->actions = (Actions){0};
    if (actions.evict) {
        handle->published_incarnation = BEING_DROPPED;
    }
    return actions;
}

bool handle_enqueue(Handle *handle, Operation *operation) {
    pthread_mutex_lock(&handle->mutex);
    assert(!operation->is_parked);
    operation->is_interrupted = false;
    operation->conflicts = 0;
    TAILQ_INSERT_TAIL(&handle->waiting, operation, link);
    bool claimed = claim(handle);
    pthread_mutex_unlock(&handle->mutex);
    return claimed;
}

bool handle_interrupt(Handle *handle, Operation *operation) {
    pthread_mutex_lock(&handle->mutex);
    operation->is_interrupted = true;
    bool was_parked = operation->is_parked;
    if (was_parked) {
        requeue(handle, operation);
    }
    bool claimed = was_parked && claim(handle);
    pthread_mutex_unlock(&handle->mutex);
    return claimed;
}

bool handle_request_catch_up(Handle *handle) {
    pthread_mutex_lock(&handle->mutex);
    bool is_needed = handle->owned || has_watchers(handle);
    handle->actions.catch_up |= is_needed;
    bool claimed = is_needed && claim(handle);
    pthread_mutex_unlock(&handle->mutex);
    return claimed;
}

// Without a store this deletes, and so must not hit an executor that is being created.
bool handle_request_eviction(Handle *handle, bool *was_listed) {
    pthread_mutex_lock(&handle->mutex);
    *was_listed = is_listed(handle);
    bool is_needed = *was_listed || handle->registry->store;
    handle->actions.evict |= is_needed;
    bool claimed = is_needed && claim(handle);
    pthread_mutex_unlock(&handle->mutex);
    return claimed;
}

bool handle_claim_if_idle(Handle *handle) {
    pthread_mutex_lock(&handle->mutex);
    bool claimed = !handle->owned && handle->executor && claim(handle);
    pthread_mutex_unlock(&handle->mutex);
    return claimed;
}

bool handle_has_unsaved_touch(const Handle *handle) {
    const Registry *registry = handle->registry;
    return registry->limits.idle_ttl_seconds > 0 &&
           handle->touched_at_micros >= registry->swept_at_micros;
}

bool handle_peek(Handle *handle, Summary *summary) {
    pthread_mutex_lock(&handle->mutex);
    bool listed = is_listed(handle);
    *summary = handle->published;
    pthread_mutex_unlock(&handle->mutex);
    return listed;
}

void handle_take_work(Handle *handle, Work *work) {
    TAILQ_INIT(&work->waiting);
    pthread_mutex_lock(&handle->mutex);
    assert(handle->owned);
    work->is_wanted = is_wanted(handle);
    work->actions = take_actions(handle);
    TAILQ_CONCAT(&work->waiting, &handle->waiting, link);
    pthread_mutex_unlock(&handle->mutex);
}

void handle_return_work(Handle *handle, struct OperationList *operations, Actions actions) {
    if (TAILQ_EMPTY(operations) && !actions_are_pending(actions)) {
        return;
    }
    pthread_mutex_lock(&handle->mutex);
    TAILQ_CONCAT(operations, &handle->waiting, link);
    TAILQ_CONCAT(&handle->waiting, operations, link);
    handle->actions.catch_up |= actions.catch_up;
    handle->actions.evict |= actions.evict;
    pthread_mutex_unlock(&handle->mutex);
}

bool handle_take_actions_if_unwanted(Handle *handle) {
    pthread_mutex_lock(&handle->mutex);
    assert(handle->owned);
    bool is_unwanted = !is_wanted(handle);
    if (is_unwanted) {
        take_actions(handle);
    }
    pthread_mutex_unlock(&handle->mutex);
    return is_unwanted;
}

void handle_park(Handle *handle, Operation *operation) {
    pthread_mutex_lock(&handle->mutex);
    TAILQ_INSERT_TAIL(parked_for(handle, operation->awaits), operation, link);
    operation->is_parked = true;
    if (operation->is_interrupted) { // it came while the operation was being served
        requeue(handle, operation);
    }
    pthread_mutex_unlock(&handle->mutex);
}

void handle_publish(Handle *handle) {
    // Only the owner writes what is published, so it may read that without the mutex.
    const Summary *before = &handle->published;
    int64_t incarnation = handle->executor ? handle->incarnation : 0;
    int64_t version = handle->executor ? history_version(&handle->executor->history) : 0;
    bool replaced = incarnation != handle->published_incarnation;
    if (!replaced && version == before->version) {
        return;
    }
    Summary after = handle->executor ? summary_of(&handle->executor->pool, version) : (Summary){0};
    pthread_mutex_lock(&handle->mutex);
    wake(handle, AWAIT_CHANGE);
    if (replaced || after.last_seq != before->last_seq) {
        wake(handle, AWAIT_EVENT);
    }
    if (replaced || after.run_state == RUN_TERMINATED) {
        wake(handle, AWAIT_TERMINATION);
    }
    handle->published_incarnation = incarnation;
    handle->published = after;
    pthread_mutex_unlock(&handle->mutex);
}

bool handle_unlist(Handle *handle) {
    pthread_mutex_lock(&handle->mutex);
    bool was_listed = is_listed(handle);
    handle->published_incarnation = BEING_DROPPED;
    pthread_mutex_unlock(&handle->mutex);
    return was_listed;
}

bool handle_disown(Handle *handle) {
    pthread_mutex_lock(&handle->mutex);
    assert(handle->owned);
    bool is_done = TAILQ_EMPTY(&handle->waiting) && !actions_are_pending(handle->actions);
    handle->owned = !is_done;
    pthread_mutex_unlock(&handle->mutex);
    return is_done;
}

void handle_schedule(Handle *handle, WorkQueue queue) {
    assert(handle->owned && (queue == WORK_STORE || queue == WORK_BULK));
    Scheduler *scheduler = handle->registry->scheduler;
    handle->queue = queue;
    scheduler->schedule(scheduler, queue, &handle->job);
}

bool handle_create_executor(Handle *handle, const Config *config, int64_t incarnation) {
    assert(handle->owned && !handle->executor && incarnation != 0);
    handle->executor = executor_new(config, &handle->memory.allocator);
    if (!handle->executor) {
        return false;
    }
    handle->incarnation = incarnation;
    handle->registry->loaded_executors++;
    return true;
}

void handle_drop(Handle *handle) {
    if (handle->executor) {
        executor_free(handle->executor);
        handle->registry->loaded_executors--;
    }
    handle->executor = NULL;
    handle->incarnation = handle->broken_version = 0;
}

Revision handle_revision(const Handle *handle) {
    const Executor *executor = handle->executor;
    return (Revision){handle->id, handle->incarnation,
                      executor ? history_version(&executor->history) : handle->broken_version};
}
