// The store for one server: a SQLite file. Every change goes through the committer's queue to the
// file writer. Reads use the file reader, which has its own connection.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_STORE_H
#define STEPPOOL_SERVER_STORE_SQLITE_STORE_H

#include "api/executors/store.h"

// As store_open.
Store *sqlite_store_open(const char *path);

#endif
