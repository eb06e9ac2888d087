// Reads and lists executors. The reader has its own connection, so it never waits for a commit. It
// checks everything against its checksum, and adds the pending appends to what the records hold. A
// long history is read in pages, with one transaction for each page. Thread-safe.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_FILE_READER_H
#define STEPPOOL_SERVER_STORE_SQLITE_FILE_READER_H

#include <pthread.h>

#include "api/executors/store.h"
#include "server/store/health.h"
#include "server/store/sqlite/pending.h"

typedef struct {
    Health *health;
    pthread_mutex_t mutex; // guards the rest, and is not held while commands are replayed
    SqlConnection connection;
    PendingAppends pending;
} FileReader;

// Returns a SQLite code; close the reader even after a failure.
int file_reader_open(FileReader *file, const char *path, Health *health);
void file_reader_close(FileReader *file);

StoreStatus file_reader_read(FileReader *file, Revision known, StoreReader *reader);
StoreStatus file_reader_list(FileReader *file, IdRange range, StoreVisitor *visitor);

#endif
