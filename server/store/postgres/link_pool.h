// A few links, opened as needed and lent for one statement at a time. Once the database is found
// to be away, calls fail at once, and only a probe waits for it. Thread-safe.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_LINK_POOL_H
#define STEPPOOL_SERVER_STORE_POSTGRES_LINK_POOL_H

#include <pthread.h>

#include "server/store/health.h"
#include "server/store/postgres/link.h"

enum { LINK_POOL_SIZE = 8 };

typedef struct {
    const char *url;
    Health *health;

    pthread_mutex_t mutex; // guards the rest, and is never held while waiting for the database
    pthread_cond_t changed;
    Link *idle[LINK_POOL_SIZE];
    int idle_count;
    int size;  // links that are idle, lent or being opened
    int limit; // lower than LINK_POOL_SIZE, until the next probe, if the database takes no more
    bool is_away;
} LinkPool;

// The URL and the health are borrowed.
void link_pool_init(LinkPool *pool, const char *url, Health *health);
void link_pool_destroy(LinkPool *pool);

// Runs a statement once. Failures are logged, and show in the health.
Answer link_pool_run(LinkPool *pool, const Query *query);
// For a statement that may run twice: if its link turns out to be dead, it gets another.
Answer link_pool_run_repeatable(LinkPool *pool, const Query *query);

// Tries to reach a database that is away. Returns whether calls are let through.
bool link_pool_reconnect(LinkPool *pool);

#endif
