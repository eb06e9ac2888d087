#include "api/executors/pipeline/pipeline.h"

#include <assert.h>
#include <inttypes.h>

#include "api/base/clock.h"
#include "api/executors/pipeline/cache.h"
#include "api/executors/pipeline/transaction.h"

enum { ROUNDS_IN_A_ROW = 8 }; // then other executors get the thread

// What the owner must do after a round.
typedef struct {
    enum {
        NEXT_CONTINUE, // another round here, if there is more work
        NEXT_MOVE,     // hand the handle to a worker of `queue`
        NEXT_WRITE,    // hand the handle to the store, with `commit`
    } kind;
    WorkQueue queue;
    PendingCommit *commit;
} Next;

static Next next_for(Cost cost, ThreadKind thread) {
    if (thread_allows(thread, cost)) {
        return (Next){.kind = NEXT_CONTINUE};
    }
    return (Next){NEXT_MOVE, .queue = cost == COST_BULK ? WORK_BULK : WORK_STORE};
}

static bool must_read_store(const Handle *handle, const Work *work) {
    const Store *store = handle->registry->store;
    if (!store || !work->is_wanted) {
        return false;
    }
    return store->is_shared || actions_are_pending(work->actions) || handle->incarnation == 0;
}

// Deleting what is not in memory needs no replay, and so no memory.
static bool needs_only_head(const Handle *handle, const Work *work) {
    const Operation *first = TAILQ_FIRST(&work->waiting);
    return handle->incarnation == 0 && first && first->effect == EFFECT_DELETE;
}

static void fail_all(struct OperationList *operations, const Problem *problem) {
    for (Operation *operation; (operation = operation_list_pop(operations));) {
        operation->callbacks->complete(operation, problem);
    }
}

// A slow change would lose every race against a stream of quick ones from another node. A creation
// has nothing to lock, and a deletion is quick.
static bool should_lock(const Handle *handle, const Work *work) {
    const Store *store = handle->registry->store;
    const Operation *first = TAILQ_FIRST(&work->waiting);
    return store && store->lock && handle->executor && first && first->conflicts > 0 &&
           (first->effect == EFFECT_CHANGE || first->effect == EFFECT_READ);
}

static Next serve_work(Handle *handle, Work *work, bool reads_store, ThreadKind thread) {
    // Catch up with the store.
    bool head_only = reads_store && needs_only_head(handle, work);
    Problem problem;
    bool is_current = registry_check_running(handle->registry, &problem);
    if (is_current && reads_store) {
        is_current =
            head_only ? journal_read_head(handle, &problem) : journal_catch_up(handle, &problem);
    }
    handle_publish(handle);
    if (!is_current) {
        fail_all(&work->waiting, &problem);
        return (Next){.kind = NEXT_CONTINUE};
    }

    // Serve, and commit.
    Transaction transaction;
    transaction_begin(&transaction, handle);
    Cost cost_of_rest = transaction_serve(&transaction, &work->waiting, thread);
    handle_return_work(handle, &work->waiting, (Actions){0});
    PendingCommit *commit = transaction_commit(&transaction);
    if (commit) {
        assert(!head_only);
        return (Next){NEXT_WRITE, .commit = commit};
    }
    if (head_only) {
        handle_drop(handle);
    }
    return next_for(cost_of_rest, thread);
}

static Next run_round(Handle *handle, ThreadKind thread) {
    // Take the work, unless it begins with something that this thread must not wait for.
    Work work;
    handle_take_work(handle, &work);
    bool may_block = thread_allows(thread, COST_BLOCKING);
    bool reads_store = must_read_store(handle, &work);
    if (!may_block && (reads_store || actions_are_pending(work.actions))) {
        handle_return_work(handle, &work.waiting, work.actions);
        return next_for(COST_BLOCKING, thread);
    }

    // Free memory.
    if (work.actions.evict) {
        handle_drop(handle);
    }
    if (may_block && work.is_wanted) {
        cache_make_room(handle->registry);
    }

    // Serve, with the store's lock after a lost race.
    Store *store = handle->registry->store;
    bool locks = should_lock(handle, &work);
    if (locks) {
        store->lock(store, handle->id);
    }
    Next next = serve_work(handle, &work, reads_store, thread);
    if (locks) {
        store->unlock(store);
    }
    return next;
}

static void begin_write(PendingCommit *commit);

// For the owner. When this returns, the handle is free or has another owner.
static void run(Handle *handle, ThreadKind thread) {
    // Small operations should not stay on a thread of low priority.
    for (int left = thread == THREAD_BULK_WORKER ? 1 : ROUNDS_IN_A_ROW; left > 0; left--) {
        Next next = run_round(handle, thread);
        if (next.kind == NEXT_WRITE) {
            begin_write(next.commit);
            return;
        }
        if (next.kind == NEXT_MOVE) {
            handle_schedule(handle, next.queue);
            return;
        }
        if (registry_release_if_done(handle)) {
            return;
        }
    }
    handle_schedule(handle, WORK_STORE);
}

static void run_on_worker(Job *job) {
    Handle *handle = CONTAINER_OF(job, Handle, job);
    run(handle, handle->queue == WORK_BULK ? THREAD_BULK_WORKER : THREAD_STORE_WORKER);
}

static void resume_after_write(PendingCommit *commit, ThreadKind thread) {
    Handle *handle = commit->transaction.handle;
    transaction_finish_commit(commit);
    if (!registry_release_if_done(handle)) {
        run(handle, thread);
    }
}

static void resume_on_worker(Job *job) {
    resume_after_write(CONTAINER_OF(job, PendingCommit, job), THREAD_STORE_WORKER);
}

// Rolling back needs a replay, which must not hold up the committer or an event loop.
static void roll_back_later(PendingCommit *commit, StoreStatus status) {
    Scheduler *scheduler = commit->transaction.handle->registry->scheduler;
    commit->status = status;
    commit->job.run = resume_on_worker;
    scheduler->schedule(scheduler, WORK_STORE, &commit->job);
}

static void on_written(PendingWrite *pending, StoreStatus status) {
    PendingCommit *commit = CONTAINER_OF(pending, PendingCommit, entry.pending);
    if (status != STORE_OK) {
        roll_back_later(commit, status);
        return;
    }
    commit->status = STORE_OK;
    resume_after_write(commit, THREAD_COMMITTER);
}

static void begin_write(PendingCommit *commit) {
    Store *store = commit->transaction.handle->registry->store;
    commit->entry.pending.done = on_written;
    if (!store->begin_write(store, &commit->entry.pending)) {
        roll_back_later(commit, STORE_FAILED);
    }
}

bool pipeline_open(Operation *operation, Registry *registry, const char *id, Effect effect,
                   const OperationCallbacks *callbacks) {
    *operation = (Operation){
        .callbacks = callbacks,
        .effect = effect,
        .handle = registry_acquire(registry, id, run_on_worker),
    };
    return operation->handle != NULL;
}

void pipeline_submit(Operation *operation, ThreadKind thread) {
    Handle *handle = operation->handle;
    assert(handle);
    if (handle_enqueue(handle, operation)) {
        run(handle, thread);
    }
}

void pipeline_interrupt(Operation *operation, ThreadKind thread) {
    Handle *handle = operation->handle;
    assert(handle);
    if (handle_interrupt(handle, operation)) {
        run(handle, thread);
    }
}

bool pipeline_admit_waiter(Operation *operation, Problem *problem) {
    Registry *registry = operation->handle->registry;
    if (operation->counts_as_waiter) {
        return true;
    }
    if (++registry->waiters > registry->limits.max_waiters) {
        registry->waiters--;
        return problem_set(problem, PROBLEM_BUSY, NULL,
                           "%" PRId64 " long polls and streams are open, the limit. Retry later, "
                           "or raise --max-waiters.",
                           registry->limits.max_waiters);
    }
    operation->counts_as_waiter = true;
    return true;
}

void pipeline_stop(Registry *registry) {
    registry->is_stopping = true;
}

void pipeline_close(Operation *operation) {
    Handle *handle = operation->handle;
    assert(handle && !operation->is_parked);
    if (operation->counts_as_waiter) {
        handle->registry->waiters--;
    }
    handle->touched_at_micros = monotonic_micros();
    registry_release(handle);
}
