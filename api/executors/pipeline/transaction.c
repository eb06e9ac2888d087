#include "api/executors/pipeline/transaction.h"

#include <assert.h>

#include "api/executors/pipeline/registry.h"

enum {
    MAX_CONFLICTS = 200, // each one means that another node got its change in
    // One change can wake thousands of watchers, which are then bulk work, done in slices.
    SMALL_SLICE_OPERATIONS = 128,
    SMALL_SLICE_BYTES = 256 << 10,
    BULK_SLICE_BYTES = 4 << 20,
};

static HistoryMark mark_of(const Handle *handle) {
    return handle->executor ? history_mark(&handle->executor->history) : (HistoryMark){0};
}

static void rewind_to(Handle *handle, Revision revision, const HistoryMark *mark) {
    if (handle->incarnation != revision.incarnation) {
        handle_drop(handle);
    } else if (handle->executor) {
        executor_rewind(handle->executor, mark);
    }
}

void transaction_begin(Transaction *transaction, Handle *handle) {
    assert(handle->owned);
    *transaction = (Transaction){
        .handle = handle,
        .served = TAILQ_HEAD_INITIALIZER(transaction->served),
        .durable = handle_revision(handle),
        .durable_mark = mark_of(handle),
    };
}

// Such an operation has a transaction to itself, so that a transaction concerns one incarnation.
static bool creates_or_deletes(const Operation *operation) {
    return operation->effect == EFFECT_CREATE || operation->effect == EFFECT_DELETE;
}

static Cost cost_of(const Operation *operation) {
    if (operation->callbacks->is_bulky(operation)) {
        return COST_BULK;
    }
    const Store *store = operation->handle->registry->store;
    if (!store || operation->effect == EFFECT_READ) {
        return COST_QUICK;
    }
    return operation->effect == EFFECT_DELETE || !store->begin_write ? COST_BLOCKING : COST_QUICK;
}

static bool is_slice_full(ThreadKind thread, size_t operations, size_t reply_bytes) {
    if (thread_allows(thread, COST_BULK)) {
        return reply_bytes > BULK_SLICE_BYTES;
    }
    return operations >= SMALL_SLICE_OPERATIONS || reply_bytes > SMALL_SLICE_BYTES;
}

// Returns the size of the reply. An operation that fails leaves the executor as it was.
static size_t serve_one(Transaction *transaction, Operation *operation) {
    Handle *handle = transaction->handle;
    Revision before = handle_revision(handle);
    HistoryMark mark = mark_of(handle);
    TAILQ_INSERT_TAIL(&transaction->served, operation, link);
    OperationResult result = operation->callbacks->serve(operation);
    assert(result.awaits == AWAIT_NOTHING || operation->effect == EFFECT_READ);
    operation->awaits = result.awaits;
    if (result.failed) {
        operation->changed_executor = false;
        rewind_to(handle, before, &mark);
    } else {
        operation->changed_executor =
            creates_or_deletes(operation) || handle_revision(handle).version != before.version;
        transaction->deletes = operation->effect == EFFECT_DELETE;
    }
    return result.reply_bytes;
}

Cost transaction_serve(Transaction *transaction, struct OperationList *waiting, ThreadKind thread) {
    size_t count = 0;
    size_t reply_bytes = 0;
    for (Operation *operation; (operation = TAILQ_FIRST(waiting)); count++) {
        if (transaction->handle->registry->is_stopping) {
            break;
        }
        if (is_slice_full(thread, count, reply_bytes)) {
            return COST_BULK;
        }
        Cost cost = cost_of(operation);
        if (!thread_allows(thread, cost) || (creates_or_deletes(operation) && count > 0)) {
            return cost;
        }
        operation_list_pop(waiting);
        reply_bytes += serve_one(transaction, operation);
        if (creates_or_deletes(operation)) {
            break;
        }
    }
    return COST_QUICK;
}

static void complete_served(Transaction *transaction) {
    Handle *handle = transaction->handle;
    if (transaction->deletes) {
        handle_drop(handle);
    }
    // Parking comes before publishing, so a later change in this transaction wakes the operation.
    Operation *operation;
    Operation *next;
    TAILQ_FOREACH_SAFE (operation, &transaction->served, link, next) {
        if (operation->awaits != AWAIT_NOTHING) {
            TAILQ_REMOVE(&transaction->served, operation, link);
            handle_park(handle, operation);
        }
    }
    handle_publish(handle);
    while ((operation = operation_list_pop(&transaction->served))) {
        operation->callbacks->complete(operation, NULL);
    }
}

// Operations that changed nothing may have seen what is undone, so they are always served again.
static void roll_back(Transaction *transaction, StoreStatus status, const Problem *problem) {
    rewind_to(transaction->handle, transaction->durable, &transaction->durable_mark);
    struct OperationList again = TAILQ_HEAD_INITIALIZER(again);
    for (Operation *operation; (operation = operation_list_pop(&transaction->served));) {
        bool may_retry = status == STORE_CONFLICT && ++operation->conflicts < MAX_CONFLICTS;
        operation->callbacks->roll_back(operation);
        if (may_retry || !operation->changed_executor) {
            TAILQ_INSERT_TAIL(&again, operation, link);
        } else {
            operation->callbacks->complete(operation, problem);
        }
    }
    // After an unknown outcome, only the store can say what the executor is.
    Actions actions = {.catch_up = status == STORE_CONFLICT, .evict = status == STORE_UNKNOWN};
    handle_return_work(transaction->handle, &again, actions);
}

static void finish(Transaction *transaction, StoreStatus status) {
    Problem problem;
    if (registry_check_store(transaction->handle->registry, status, &problem)) {
        complete_served(transaction);
    } else {
        roll_back(transaction, status, &problem);
    }
}

static bool is_creation(const Transaction *transaction) {
    return transaction->durable.incarnation != transaction->handle->incarnation;
}

static bool has_new_commands(const Transaction *transaction) {
    return handle_revision(transaction->handle).version != transaction->durable.version;
}

// With no store, the registry answers in its place. A new executor is counted already, so
// creations that race cannot pass the limit together.
static StoreStatus commit_in_memory(Transaction *transaction) {
    const Registry *registry = transaction->handle->registry;
    if (transaction->deletes) {
        return handle_unlist(transaction->handle) ? STORE_OK : STORE_CONFLICT;
    }
    bool is_one_too_many =
        is_creation(transaction) && registry->loaded_executors > registry->limits.max_executors;
    return is_one_too_many ? STORE_FULL : STORE_OK;
}

static void free_commit(PendingCommit *commit, Allocator *allocator) {
    journal_entry_free(&commit->entry);
    allocator_free(allocator, commit, sizeof *commit);
}

// Moves the transaction into a new commit, or returns NULL when memory runs out.
static PendingCommit *prepare_commit(Transaction *transaction) {
    Allocator *allocator = transaction->handle->registry->budget->source;
    PendingCommit *commit = allocator_alloc(allocator, sizeof *commit);
    if (!commit) {
        return NULL;
    }
    if (!journal_entry_init(&commit->entry, transaction->handle, transaction->durable)) {
        free_commit(commit, allocator);
        return NULL;
    }
    commit->transaction = *transaction;
    TAILQ_INIT(&commit->transaction.served);
    TAILQ_CONCAT(&commit->transaction.served, &transaction->served, link);
    return commit;
}

static PendingCommit *commit_to_store(Transaction *transaction, Store *store) {
    PendingCommit *commit = prepare_commit(transaction);
    if (!commit) {
        Problem problem;
        problem_out_of_memory(&problem);
        roll_back(transaction, STORE_FAILED, &problem);
        return NULL;
    }
    if (store->begin_write) {
        return commit;
    }
    commit->status = store->write(store, &commit->entry.pending.write);
    transaction_finish_commit(commit);
    return NULL;
}

PendingCommit *transaction_commit(Transaction *transaction) {
    Store *store = transaction->handle->registry->store;
    if (!store) {
        finish(transaction, commit_in_memory(transaction));
    } else if (transaction->deletes) {
        finish(transaction, store->remove(store, transaction->durable));
    } else if (is_creation(transaction) || has_new_commands(transaction)) {
        return commit_to_store(transaction, store);
    } else {
        complete_served(transaction);
    }
    return NULL;
}

void transaction_finish_commit(PendingCommit *commit) {
    finish(&commit->transaction, commit->status);
    free_commit(commit, commit->transaction.handle->registry->budget->source);
}
