// Opens the store that --data names.
#ifndef STEPPOOL_SERVER_STORE_OPEN_H
#define STEPPOOL_SERVER_STORE_OPEN_H

#include "api/executors/store.h"

// `location` is a postgresql:// or postgres:// URL, or else the path of a SQLite file. Logs one
// line, never with a password: what was opened, or why not, in which case the result is NULL.
// The caller ends the store with its `close`.
Store *store_open(const char *location);

// Messages about a file name it, which must not happen to text that may hold a password.
bool store_is_like_connection_string(const char *location);

#endif
