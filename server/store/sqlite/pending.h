// Pending appends: small appends that are durable in the table `recent`, but are not yet in the
// records of their executors.
//
// The cost of a commit is the number of pages that it writes. Appends to many records would write
// one page each, but in `recent` they share pages. From time to time a checkpoint moves them into
// the records, with one page for each executor, and empties the table.
//
// PendingAppends is a copy in memory of what one connection sees in that table. It is not
// thread-safe. Functions return SQLite codes.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_PENDING_H
#define STEPPOOL_SERVER_STORE_SQLITE_PENDING_H

#include <bsd/sys/tree.h>

#include "api/executors/store.h"
#include "core/base/allocator.h"
#include "server/store/sqlite/sql.h"

enum { PENDING_MAX_BYTES = 16 << 20, PENDING_MAX_MILLIS = 10000 };

// One row of the table.
typedef struct {
    Revision reached;
    int64_t after_version;
    int64_t touched_at_millis;
    const char *summary;
    const char *rows; // as in a chunk
} Append;

// All the pending appends of one executor. An entry that was read from the table may be out of
// date: the executor may have been removed, or its record may already have a later version.
typedef struct PendingEntry {
    RB_ENTRY(PendingEntry) tree;
    Revision reached;
    int64_t after_version;
    int64_t touched_at_millis;
    bool is_current; // certainly not out of date, because this connection wrote it
    char *summary;
    ARRAY(char) rows; // a C string
    char id[];
} PendingEntry;

// Empty when zeroed.
typedef struct {
    RB_HEAD(PendingTree, PendingEntry) by_slot;
    int64_t first_seq; // 0 when it holds no row
    int64_t last_seq;  // never decreases after a commit, so readers notice an emptied table
    int64_t first_touched_at_millis;
    size_t bytes;
} PendingAppends;

// Reads the rows that are not in memory yet, inside the caller's transaction.
int pending_catch_up(PendingAppends *pending, SqlConnection *connection);
// Frees the copy in memory and does not change the table. Use it after a rollback, and catch up
// before the next use.
void pending_reset(PendingAppends *pending);

// These two change the table as well.
int pending_append(PendingAppends *pending, SqlConnection *connection, const Append *append);
int pending_truncate(PendingAppends *pending, SqlConnection *connection);

// Empties only the table. pending_truncate must follow in the same transaction.
int pending_delete_rows(const PendingAppends *pending, SqlConnection *connection);

// Each of these returns NULL if there is no such entry.
PendingEntry *pending_first(PendingAppends *pending);
PendingEntry *pending_find(PendingAppends *pending, Revision any);
// The executor's entry, if it has a later version than the record.
PendingEntry *pending_find_newer(PendingAppends *pending, Revision recorded);

// Removes an entry whose rows are in the record, or whose executor is gone. Accepts NULL.
void pending_remove(PendingAppends *pending, PendingEntry *entry);

// Whether the table is so large or so old that it needs a checkpoint, and takes no more appends.
bool pending_needs_checkpoint(const PendingAppends *pending, int64_t now_millis);

#endif
