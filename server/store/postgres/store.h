// The store that any number of servers share: a PostgreSQL database. Each operation runs on a
// connection from the pool. A write names the version that it expects, and a node locks
// an executor only after it has lost a race. After a change, the notifier tells the other nodes.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_STORE_H
#define STEPPOOL_SERVER_STORE_POSTGRES_STORE_H

#include "api/executors/store.h"

// As store_open.
Store *postgres_store_open(const char *url);

#endif
