// The store for one server: a SQLite file.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_STORE_H
#define STEPPOOL_SERVER_STORE_SQLITE_STORE_H

#include "api/executors/store.h"

// As store_open.
Store *sqlite_store_open(const char *path);

#endif
