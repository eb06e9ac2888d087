// What each kind of change does inside a transaction that someone else commits.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_CHANGES_H
#define STEPPOOL_SERVER_STORE_SQLITE_CHANGES_H

#include <sys/queue.h>

#include "server/store/sqlite/backlog.h"
#include "server/store/sqlite/record.h"

typedef struct {
    SqlConnection *connection;
    Backlog *backlog;
    int64_t now_millis;
    int64_t executors;
    Record record; // the one that is being worked on
} Transaction;

typedef struct Change Change;
struct Change {
    // Returns a SQLite code, and after a failure the transaction must be rolled back and the
    // backlog forgotten. A change that is merely refused says so in `status`, and has written
    // nothing.
    int (*apply)(Change *self, Transaction *transaction);
    union {
        const StoreWrite *write;
        Revision expected;
        const char *prefix;
        int64_t idle_millis;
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
// Moves some of the backlog into the records, and empties `recent` once that is all of it.
int change_fold(Change *self, Transaction *transaction);
int change_remove(Change *self, Transaction *transaction);
int change_remove_prefix(Change *self, Transaction *transaction);
int change_remove_idle(Change *self, Transaction *transaction);
int change_touch(Change *self, Transaction *transaction);

#endif
