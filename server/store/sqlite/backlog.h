// Small appends that are durable in the `recent` table, but not yet in their executors' records.
//
// A commit pays for each page that it dirties. Appends to many executors would dirty one each, but
// in `recent` they lie side by side. Now and then it is folded into the records, at one page for
// all the appends of an executor, and emptied.
//
// A Backlog holds in memory what one connection sees in that table. Not thread-safe. Functions
// return SQLite codes.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_BACKLOG_H
#define STEPPOOL_SERVER_STORE_SQLITE_BACKLOG_H

#include <bsd/sys/tree.h>

#include "api/executors/store.h"
#include "core/base/allocator.h"
#include "server/store/sqlite/connection.h"

enum { BACKLOG_MAX_BYTES = 16 << 20, BACKLOG_MAX_MILLIS = 10000 };

// One row of the table.
typedef struct {
    Revision reached;
    int64_t after_version;
    int64_t touched_at_millis;
    const char *summary;
    const char *rows; // as in a chunk
} Append;

// One executor's appends, joined. Those read from the table may be out of date, since their
// executor may have been removed, or its record may have overtaken them.
typedef struct Arrears {
    RB_ENTRY(Arrears) tree;
    Revision reached;
    int64_t after_version;
    int64_t touched_at_millis;
    bool is_current; // certainly not out of date, because this connection wrote them
    char *summary;
    ARRAY(char) rows; // a C string
    char id[];
} Arrears;

// Empty when zeroed.
typedef struct {
    RB_HEAD(ArrearsTree, Arrears) by_slot;
    int64_t first_seq; // 0 when it holds no row
    int64_t last_seq;  // never falls below a committed one, so others can tell an emptied table
    int64_t first_touched_at_millis;
    size_t bytes;
} Backlog;

// Reads the rows that it lacks, inside the caller's transaction.
int backlog_catch_up(Backlog *backlog, SqlConnection *connection);
// Frees its memory and leaves the table alone, as after a rollback. Catch up before the next use.
void backlog_forget(Backlog *backlog);

// These two change the table as well.
int backlog_append(Backlog *backlog, SqlConnection *connection, const Append *append);
int backlog_truncate(Backlog *backlog, SqlConnection *connection);

// Each of these gives NULL if there are none.
Arrears *backlog_first(Backlog *backlog);
Arrears *backlog_find(Backlog *backlog, Revision any);
// What comes after the revision that an executor's record has reached.
Arrears *backlog_beyond(Backlog *backlog, Revision recorded);

// For when the record holds them, or is gone. Accepts NULL.
void backlog_drop(Backlog *backlog, Arrears *arrears);

// Whether it is time to stop adding to it, and to fold it.
bool backlog_is_due(const Backlog *backlog, int64_t now_millis);

#endif
