// The store that any number of servers share: a PostgreSQL database.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_STORE_H
#define STEPPOOL_SERVER_STORE_POSTGRES_STORE_H

#include "api/executors/store.h"

// As store_open.
Store *postgres_store_open(const char *url);

#endif
