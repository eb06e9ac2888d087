// Writes the record of one executor, which is its row in the table `executors`. Start or find the
// record, add rows of commands, and then insert or update it. New rows go to the record's tail, and
// a full tail moves to the table `chunks`. Functions return SQLite codes.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_RECORD_H
#define STEPPOOL_SERVER_STORE_SQLITE_RECORD_H

#include "api/base/buffer.h"
#include "api/executors/store.h"
#include "server/store/sqlite/sql.h"

// A record while rows are added to it. The caller sets the connection and the tail's allocator,
// and frees the tail in the end.
typedef struct {
    SqlConnection *connection;
    int64_t slot;
    Revision revision; // borrows the id
    int64_t tail_after_version;
    int64_t tail_checksum;
    Buffer tail;
} Record;

// Starts a record that has yet to be inserted.
int record_start(Record *record, Revision revision);
// Gives SQLITE_ROW if there is a record of this incarnation, whatever its version.
int record_find(Record *record, Revision revision);

int record_add_row(Record *record, const StoredRow *row);

int record_insert(Record *record, const StoreWrite *creation, int64_t touched_at_millis);
int record_update(Record *record, const char *summary, int64_t touched_at_millis);

// Leaves the record's chunks, which no read can reach without it.
int record_remove(SqlConnection *connection, int64_t slot);
int record_remove_chunks(SqlConnection *connection, int64_t slot);

#endif
