#include "api/executors/pipeline/handle.h"

#include "api/base/clock.h"

// No real incarnation: it keeps the executor unlisted until the next publication.
enum { BEING_DROPPED = -1 };

void handle_init(Handle *handle, Service *service, const char *id) {
    handle->service = service;
    handle->touched_at_micros = monotonic_micros();
    handle->memory =
        account_open(&service->budget, SPEND_ON_EXECUTORS, budget_executor_share(&service->budget));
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
    handle_retain(handle);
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

static struct RequestList *parked_for(Handle *handle, Await awaited) {
    return &handle->parked[awaited - 1];
}

static void requeue(Handle *handle, Request *request) {
    TAILQ_REMOVE(parked_for(handle, request->visit.awaits), request, visit.link);
    request->visit.parked = false;
    TAILQ_INSERT_TAIL(&handle->waiting, request, visit.link);
}

static void wake(Handle *handle, Await awaited) {
    for (Request *request; (request = TAILQ_FIRST(parked_for(handle, awaited)));) {
        requeue(handle, request);
    }
}

static void add_chore(Handle *handle, Chore chore) {
    handle->chore = chore > handle->chore ? chore : handle->chore;
}

static bool is_listed(const Handle *handle) {
    return handle->published_incarnation > 0 && handle->chore != CHORE_DROP;
}

static bool needs(const Handle *handle, Chore chore) {
    switch (chore) {
    case CHORE_SHED:
        return !handle->owned && handle->executor;
    case CHORE_CATCH_UP:
        return handle->owned || has_watchers(handle);
    default: // without a store this deletes, and must not hit an executor that is being created
        return is_listed(handle) || handle->service->store;
    }
}

bool handle_enqueue(Handle *handle, Request *request) {
    pthread_mutex_lock(&handle->mutex);
    TAILQ_INSERT_TAIL(&handle->waiting, request, visit.link);
    bool claimed = claim(handle);
    pthread_mutex_unlock(&handle->mutex);
    return claimed;
}

bool handle_unpark(Handle *handle, Request *request) {
    pthread_mutex_lock(&handle->mutex);
    bool was_parked = request->visit.parked;
    if (was_parked) {
        requeue(handle, request);
    }
    bool claimed = was_parked && claim(handle);
    pthread_mutex_unlock(&handle->mutex);
    return claimed;
}

bool handle_assign(Handle *handle, Chore chore, bool *was_listed) {
    pthread_mutex_lock(&handle->mutex);
    *was_listed = is_listed(handle);
    bool is_needed = needs(handle, chore);
    if (is_needed) {
        add_chore(handle, chore);
    }
    bool claimed = is_needed && claim(handle);
    pthread_mutex_unlock(&handle->mutex);
    return claimed;
}

bool handle_has_unsaved_touch(const Handle *handle) {
    const Service *service = handle->service;
    return service->limits.idle_ttl_seconds > 0 &&
           handle->touched_at_micros >= service->swept_at_micros;
}

bool handle_peek(Handle *handle, Summary *summary) {
    pthread_mutex_lock(&handle->mutex);
    bool listed = is_listed(handle);
    *summary = handle->published;
    pthread_mutex_unlock(&handle->mutex);
    return listed;
}

Chore handle_take_work(Handle *handle, struct RequestList *requests, bool *is_wanted) {
    pthread_mutex_lock(&handle->mutex);
    TAILQ_CONCAT(requests, &handle->waiting, visit.link);
    *is_wanted = !TAILQ_EMPTY(requests) || has_watchers(handle);
    Chore chore = handle->chore;
    handle->chore = CHORE_NONE;
    if (chore == CHORE_DROP) {
        handle->published_incarnation = BEING_DROPPED;
    }
    pthread_mutex_unlock(&handle->mutex);
    return chore;
}

void handle_return_work(Handle *handle, struct RequestList *requests, Chore chore) {
    if (TAILQ_EMPTY(requests) && chore == CHORE_NONE) {
        return;
    }
    pthread_mutex_lock(&handle->mutex);
    TAILQ_CONCAT(requests, &handle->waiting, visit.link);
    TAILQ_CONCAT(&handle->waiting, requests, visit.link);
    add_chore(handle, chore);
    pthread_mutex_unlock(&handle->mutex);
}

void handle_park(Handle *handle, Request *request) {
    pthread_mutex_lock(&handle->mutex);
    TAILQ_INSERT_TAIL(parked_for(handle, request->visit.awaits), request, visit.link);
    request->visit.parked = true;
    if (request->interruption != INTERRUPT_NONE) { // it came while the request was being served
        requeue(handle, request);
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
    bool is_done = TAILQ_EMPTY(&handle->waiting) && handle->chore == CHORE_NONE;
    handle->owned = !is_done;
    pthread_mutex_unlock(&handle->mutex);
    return is_done;
}

bool handle_adopt(Handle *handle, const Config *config, int64_t incarnation) {
    handle->executor = executor_new(config, &handle->memory.allocator);
    if (!handle->executor) {
        return false;
    }
    handle->incarnation = incarnation;
    handle->service->loaded_executors++;
    return true;
}

void handle_drop(Handle *handle) {
    if (handle->executor) {
        executor_free(handle->executor);
        handle->service->loaded_executors--;
    }
    handle->executor = NULL;
    handle->incarnation = handle->broken_version = 0;
}

Revision handle_revision(const Handle *handle) {
    const Executor *executor = handle->executor;
    return (Revision){handle->id, handle->incarnation,
                      executor ? history_version(&executor->history) : handle->broken_version};
}
