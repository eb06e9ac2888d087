// Creates and checks the tables. docs/storage.md describes them for users. Any change to them needs
// a new format version, and a way to upgrade the old one.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_SCHEMA_H
#define STEPPOOL_SERVER_STORE_POSTGRES_SCHEMA_H

#include "server/store/postgres/pg_connection.h"

// Creates the tables if there are none, and checks their version; on failure, `failure` says why.
// It leaves a lock that keeps other nodes from starting, so close the connection afterwards.
bool schema_prepare(PgConnection *connection, QueryResult *failure);

#endif
