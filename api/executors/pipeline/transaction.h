// A transaction is a group of operations on one executor that are served in order and then
// committed together. Their replies are held until the commit, so no reply shows a change before it
// is durable. If the commit fails, the executor is rewound, and each operation is either served
// again or told of the failure.
//
// Everything here is for the handle's owner.
#ifndef STEPPOOL_API_EXECUTORS_PIPELINE_TRANSACTION_H
#define STEPPOOL_API_EXECUTORS_PIPELINE_TRANSACTION_H

#include "api/executors/pipeline/journal.h"

// Must not move.
typedef struct {
    Handle *handle;
    struct OperationList served;
    Revision durable; // what the store holds
    HistoryMark durable_mark;
    bool deletes;
} Transaction;

// A transaction on the heap, with its write, so that it can wait for the store on no thread.
typedef struct {
    Transaction transaction;
    JournalEntry entry;
    StoreStatus status; // the write's outcome
    Job job;
} PendingCommit;

void transaction_begin(Transaction *transaction, Handle *handle);

// Serves operations from the front of the list, as many as suit one transaction on this thread.
// Returns the cost of going on with the rest.
Cost transaction_serve(Transaction *transaction, struct OperationList *waiting, ThreadKind thread);

// Ends the transaction and returns NULL; or returns a commit whose write the caller must begin. It
// blocks only if an operation that it served was allowed to.
PendingCommit *transaction_commit(Transaction *transaction);

// Ends the transaction by the commit's `status`, and frees the commit. Rolling back needs a replay,
// so any status but STORE_OK is for a worker.
void transaction_finish_commit(PendingCommit *commit);

#endif
