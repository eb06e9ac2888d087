#include "api/executors/pipeline/commit.h"

#include "api/executors/pipeline/journal.h"
#include "api/executors/pipeline/turn.h"

enum { MAX_CONFLICTS = 200 }; // each one means that another node got its change in

static bool is_creation(const Turn *turn) {
    return turn->durable.incarnation != turn->handle->incarnation;
}

static void release_served(Turn *turn) {
    Handle *handle = turn->handle;
    if (turn->deletes) {
        handle_drop(handle);
    }
    // Parking comes before publishing, so a change later in this same turn wakes the request.
    Request *request;
    Request *next;
    TAILQ_FOREACH_SAFE (request, &turn->served, visit.link, next) {
        request->visit.cursor = request->visit.next_cursor;
        if (request->visit.awaits != AWAIT_NOTHING) {
            TAILQ_REMOVE(&turn->served, request, visit.link);
            handle_park(handle, request);
        }
    }
    handle_publish(handle);
    while ((request = take_first(&turn->served))) {
        request_release(request);
    }
}

static void undo(Turn *turn) {
    if (is_creation(turn)) {
        handle_drop(turn->handle);
    } else if (turn->handle->executor) {
        executor_rewind(turn->handle->executor, &turn->durable_mark);
    }
}

// After an unknown outcome, only the store can say what the executor is.
static Chore chore_after(StoreStatus status) {
    return status == STORE_UNKNOWN    ? CHORE_DROP
           : status == STORE_CONFLICT ? CHORE_CATCH_UP
                                      : CHORE_NONE;
}

// Requests that changed nothing may have seen what is now undone, so they are always served again.
static void undo_and_retry(Turn *turn, StoreStatus status, const Problem *problem) {
    undo(turn);
    struct RequestList again = TAILQ_HEAD_INITIALIZER(again);
    for (Request *request; (request = take_first(&turn->served));) {
        bool may_retry = status == STORE_CONFLICT && ++request->visit.conflicts < MAX_CONFLICTS;
        request_reset_reply(request);
        if (may_retry || !request->visit.changed_executor) {
            TAILQ_INSERT_TAIL(&again, request, visit.link);
        } else {
            request->problem = *problem;
            request_answer(request);
        }
    }
    handle_return_work(turn->handle, &again, chore_after(status));
}

static void conclude(Turn *turn, StoreStatus status) {
    Problem problem;
    if (check_store(turn->handle->service, status, &problem)) {
        release_served(turn);
    } else {
        undo_and_retry(turn, status, &problem);
    }
}

// A turn that waits for the store, on no thread.
typedef struct {
    Turn turn;
    JournalEntry entry;
    StoreStatus status;
    Job job;
} Commit;

static void free_commit(Commit *commit, Service *service) {
    if (commit) {
        journal_entry_free(&commit->entry);
        allocator_free(service->budget.source, commit, sizeof *commit);
    }
}

static void finish_commit(Job *job) {
    Commit *commit = CONTAINER_OF(job, Commit, job);
    Handle *handle = commit->turn.handle;
    conclude(&commit->turn, commit->status);
    free_commit(commit, handle->service);
    resume_turns(handle);
}

// This may be the store's own thread, which must not be held up by the replay that undoing needs.
static void on_written(PendingWrite *pending, StoreStatus status) {
    Commit *commit = CONTAINER_OF(pending, Commit, entry.pending);
    Scheduler *scheduler = commit->turn.handle->service->scheduler;
    commit->status = status;
    commit->job.run = finish_commit;
    if (status == STORE_OK) {
        finish_commit(&commit->job);
    } else {
        scheduler->schedule(scheduler, WORK_STORE, &commit->job);
    }
}

static bool hand_to_store(Turn *turn) {
    Service *service = turn->handle->service;
    Store *store = service->store;
    Commit *commit = allocator_alloc(service->budget.source, sizeof *commit);
    if (!commit || !journal_entry_init(&commit->entry, turn->handle, turn->durable)) {
        free_commit(commit, service);
        return false;
    }
    commit->turn = *turn;
    TAILQ_INIT(&commit->turn.served);
    TAILQ_CONCAT(&commit->turn.served, &turn->served, visit.link);
    PendingWrite *pending = &commit->entry.pending;
    pending->done = on_written;
    if (!store->begin_write) {
        on_written(pending, store->write(store, &pending->write));
    } else if (!store->begin_write(store, pending)) {
        on_written(pending, STORE_FAILED);
    }
    return true;
}

// With no store, the handle table answers in its place. A new executor is counted already, so
// creations that race cannot pass the limit together.
static StoreStatus commit_in_memory(Turn *turn) {
    const Service *service = turn->handle->service;
    if (turn->deletes) {
        return handle_unlist(turn->handle) ? STORE_OK : STORE_CONFLICT;
    }
    bool is_one_too_many =
        is_creation(turn) && service->loaded_executors > service->limits.max_executors;
    return is_one_too_many ? STORE_FULL : STORE_OK;
}

bool commit_turn(Turn *turn) {
    Store *store = turn->handle->service->store;
    if (!store) {
        conclude(turn, commit_in_memory(turn));
    } else if (turn->deletes) {
        conclude(turn, store->remove(store, turn->durable));
    } else if (!is_creation(turn) &&
               handle_revision(turn->handle).version == turn->durable.version) {
        release_served(turn);
    } else if (hand_to_store(turn)) {
        return false;
    } else {
        Problem problem;
        problem_out_of_memory(&problem);
        undo_and_retry(turn, STORE_FAILED, &problem);
    }
    return true;
}
