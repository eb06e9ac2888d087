// The tables. Whatever changes in them needs a new version, and a way to upgrade the old.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_SCHEMA_H
#define STEPPOOL_SERVER_STORE_POSTGRES_SCHEMA_H

#include "server/store/postgres/link.h"

// Creates the tables if there are none, and checks their version; `failure` explains a false.
// It leaves a lock that keeps other nodes from starting, so close the link afterwards.
bool schema_prepare(Link *link, Answer *failure);

#endif
