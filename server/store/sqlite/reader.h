// Reads and lists, on a connection of their own, so that they never wait for a commit. Everything
// that is read is checked against its checksum. Thread-safe.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_READER_H
#define STEPPOOL_SERVER_STORE_SQLITE_READER_H

#include <pthread.h>

#include "api/executors/store.h"
#include "server/store/health.h"
#include "server/store/sqlite/backlog.h"

typedef struct {
    Health *health;
    pthread_mutex_t mutex; // guards the rest, and is not held while commands are replayed
    SqlConnection connection;
    Backlog backlog;
} FileReader;

// Returns a SQLite code; close the reader even after a failure.
int file_reader_open(FileReader *file, const char *path, Health *health);
void file_reader_close(FileReader *file);

StoreStatus file_reader_read(FileReader *file, Revision known, StoreReader *reader);
StoreStatus file_reader_list(FileReader *file, IdRange range, StoreVisitor *visitor);

#endif
