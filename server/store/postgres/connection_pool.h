// A pool of connections. They are opened when needed, and each is used for one statement or one
// transaction at a time. When the database is unreachable, calls fail at once, and only
// connection_pool_reconnect waits for it. Thread-safe.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_CONNECTION_POOL_H
#define STEPPOOL_SERVER_STORE_POSTGRES_CONNECTION_POOL_H

#include <pthread.h>

#include "server/store/health.h"
#include "server/store/postgres/pg_connection.h"

enum { CONNECTION_POOL_SIZE = 8 };

typedef struct {
    const char *url;
    Health *health;

    pthread_mutex_t mutex; // guards the rest, and is never held while waiting for the database
    pthread_cond_t changed;
    PgConnection *idle[CONNECTION_POOL_SIZE];
    int idle_count;
    int size;  // connections that are idle, in use or being opened
    int limit; // lowered until the next probe if the database refuses a connection
    bool is_unreachable;
} ConnectionPool;

// The URL and the health are borrowed.
void connection_pool_init(ConnectionPool *pool, const char *url, Health *health);
void connection_pool_destroy(ConnectionPool *pool);

// Runs a statement once. Failures are logged, and show in the health.
QueryResult connection_pool_run(ConnectionPool *pool, const Query *query);
// For a statement that may run twice: if its connection turns out to be dead, it gets another.
QueryResult connection_pool_run_repeatable(ConnectionPool *pool, const Query *query);

// Opens a transaction with this statement, if it can. The calling thread's
// statements then run inside it. If one of them fails, the transaction is rolled back, and later
// ones run on their own.
void connection_pool_begin(ConnectionPool *pool, const Query *query);
// Commits the calling thread's transaction. It succeeds, with no rows, if there is none.
QueryResult connection_pool_commit(ConnectionPool *pool);

// Tries to connect again if the database was unreachable. Returns whether it is reachable.
bool connection_pool_reconnect(ConnectionPool *pool);

#endif
