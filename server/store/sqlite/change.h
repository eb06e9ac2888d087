// A change is one operation that modifies the data file: a write, a removal, a touch or a step of a
// checkpoint. Each function here applies one kind of change inside an open transaction. The file
// writer begins and commits that transaction, so that many changes can share it.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_CHANGE_H
#define STEPPOOL_SERVER_STORE_SQLITE_CHANGE_H

#include <sys/queue.h>

#include "server/store/sqlite/pending.h"
#include "server/store/sqlite/record.h"

typedef struct {
    SqlConnection *connection;
    PendingAppends *pending;
    int64_t now_millis;
    int64_t executors;
    // The disk is full, so write as few pages as possible: removals leave their chunks behind.
    bool is_rescue;
    Record record; // the one that is being worked on
} Transaction;

typedef struct Change Change;
struct Change {
    // Returns a SQLite code. After a failure, roll back the transaction and reset the pending
    // appends. A change that is refused only sets `status`, and writes nothing.
    int (*apply)(Change *self, Transaction *transaction);
    union {
        const StoreWrite *write;
        Revision expected;
        const char *prefix;
        int64_t idle_millis;
        int64_t next_slot; // where a sweep goes on; past FORMAT_MAX_SLOT when it is over
        struct {
            const char *const *ids;
            size_t count;
        } touched;
    };
    StoreStatus status;
    Buffer removed_ids; // by prefix or for idleness; each ends with a NUL

    // Called on the committer's thread once `status` is final. It may free the change.
    void (*done)(Change *self);
    void *context;
    STAILQ_ENTRY(Change) link;
};

int change_write(Change *self, Transaction *transaction);
// Moves some pending appends into their records. Empties `recent` when none is left.
int change_checkpoint(Change *self, Transaction *transaction);
// A whole checkpoint that empties the table first, so that the records can use its pages.
int change_compact(Change *self, Transaction *transaction);
int change_remove(Change *self, Transaction *transaction);
int change_remove_prefix(Change *self, Transaction *transaction);
int change_remove_idle(Change *self, Transaction *transaction);
int change_touch(Change *self, Transaction *transaction);
// Deletes a few of the chunks that have no record, and moves `next_slot` on.
int change_sweep(Change *self, Transaction *transaction);

bool change_is_removal(const Change *change);

#endif
