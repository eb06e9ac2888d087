#include "server/store/postgres/connection_pool.h"

#include <assert.h>
#include <string.h>
#include <time.h>

enum { WAIT_SECONDS = 4, LARGE_QUERY_BYTES = 256 << 10 };

// The database ends a transaction whose node hangs or is slow, before the statements that wait for
// its locks reach their own time limit.
static const char BEGIN[] = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '2s'";

// The calling thread's open transaction.
static _Thread_local struct {
    PgConnection *connection; // NULL when there is none
    bool has_grown;
} transaction;

void connection_pool_init(ConnectionPool *pool, const char *url, Health *health) {
    assert(url && health);
    *pool = (ConnectionPool){.url = url, .health = health, .limit = CONNECTION_POOL_SIZE};
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&pool->changed, &attributes);
    pthread_condattr_destroy(&attributes);
}

// The callers of the next four hold the mutex.

static void close_idle(ConnectionPool *pool) {
    for (; pool->idle_count > 0; pool->size--) {
        pg_connection_close(pool->idle[--pool->idle_count]);
    }
    pthread_cond_broadcast(&pool->changed);
}

static void mark_unreachable(ConnectionPool *pool, const char *reason) {
    pool->is_unreachable = true;
    close_idle(pool);
    health_fail(pool->health, reason);
}

// Unlocks the mutex while it connects.
static PgConnection *open_another(ConnectionPool *pool) {
    QueryResult failure;
    pool->size++;
    pthread_mutex_unlock(&pool->mutex);
    PgConnection *connection = pg_connection_open(pool->url, &failure);
    pthread_mutex_lock(&pool->mutex);
    if (connection) {
        return connection;
    }
    // The database may be at its connection limit. If it is down, the other connections will fail.
    if (--pool->size > 0) {
        pool->limit = pool->size;
    } else {
        mark_unreachable(pool, failure.reason);
    }
    return NULL;
}

static PgConnection *acquire(ConnectionPool *pool) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += WAIT_SECONDS;
    PgConnection *connection = NULL;
    while (!connection && !pool->is_unreachable) {
        if (pool->idle_count > 0 && pg_connection_is_stale(pool->idle[pool->idle_count - 1])) {
            close_idle(pool);
        } else if (pool->idle_count > 0) {
            connection = pool->idle[--pool->idle_count];
        } else if (pool->size < pool->limit) {
            connection = open_another(pool);
        } else if (pthread_cond_timedwait(&pool->changed, &pool->mutex, &deadline) != 0) {
            health_log_error(pool->health, "the database is too slow for this load");
            break;
        }
    }
    return connection;
}

void connection_pool_destroy(ConnectionPool *pool) {
    pthread_mutex_lock(&pool->mutex);
    close_idle(pool);
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->mutex);
}

// By SQLSTATE: out of resources, an I/O error, read-only, or our tables or rights are gone.
static bool would_fail_every_write(const QueryResult *result) {
    const char *state = result->state;
    return result->status == QUERY_ERROR &&
           (strncmp(state, "53", 2) == 0 || strncmp(state, "58", 2) == 0 ||
            strncmp(state, "25", 2) == 0 || strncmp(state, "42", 2) == 0);
}

// libpq's buffer never shrinks.
static bool is_large(const Query *query) {
    size_t bytes = 0;
    for (int i = 0; i < QUERY_MAX_VALUES && query->values[i]; i++) {
        bytes += strlen(query->values[i]);
    }
    return bytes > LARGE_QUERY_BYTES;
}

static void release(ConnectionPool *pool, PgConnection *connection, const QueryResult *result,
                    bool must_close) {
    // After a fail-over, a new connection may reach a server that can write.
    bool is_suspect = result->status == QUERY_LOST || result->status == QUERY_TIMED_OUT ||
                      would_fail_every_write(result);
    pthread_mutex_lock(&pool->mutex);
    if (is_suspect || must_close) {
        pg_connection_close(connection);
        pool->size--;
    } else {
        assert(pool->idle_count < CONNECTION_POOL_SIZE);
        pool->idle[pool->idle_count++] = connection;
    }
    if (result->status == QUERY_TIMED_OUT) {
        mark_unreachable(pool, result->reason);
    } else if (is_suspect) {
        close_idle(pool);
    }
    pthread_mutex_unlock(&pool->mutex);
    pthread_cond_signal(&pool->changed);
}

static PgConnection *borrow(ConnectionPool *pool) {
    pthread_mutex_lock(&pool->mutex);
    PgConnection *connection = acquire(pool);
    pthread_mutex_unlock(&pool->mutex);
    return connection;
}

static void report(ConnectionPool *pool, const QueryResult *result) {
    if (would_fail_every_write(result)) {
        health_fail(pool->health, result->reason);
    } else if (result->status != QUERY_OK && !pool->health->has_failed) {
        health_log_error(pool->health, result->reason);
    }
}

// After a failure the connection is closed, which rolls back whatever is still open.
static void end_transaction(ConnectionPool *pool, const QueryResult *last) {
    release(pool, transaction.connection, last, transaction.has_grown || last->status != QUERY_OK);
    transaction.connection = NULL;
    transaction.has_grown = false;
    report(pool, last);
}

static QueryResult run_in_transaction(ConnectionPool *pool, const Query *query) {
    transaction.has_grown |= is_large(query);
    QueryResult result = pg_connection_run(transaction.connection, query);
    if (result.status != QUERY_OK) {
        result.may_have_run = false;
        end_transaction(pool, &result);
    }
    return result;
}

void connection_pool_begin(ConnectionPool *pool, const Query *query) {
    assert(!transaction.connection);
    transaction.connection = borrow(pool);
    if (!transaction.connection) {
        return;
    }
    QueryResult result = pg_connection_run_script(transaction.connection, BEGIN);
    if (!query_result_finish(&result)) {
        end_transaction(pool, &result);
        return;
    }
    result = run_in_transaction(pool, query);
    query_result_finish(&result);
}

QueryResult connection_pool_commit(ConnectionPool *pool) {
    if (!transaction.connection) {
        return (QueryResult){.status = QUERY_OK};
    }
    QueryResult result = pg_connection_run_script(transaction.connection, "COMMIT");
    query_result_finish(&result);
    end_transaction(pool, &result);
    return result;
}

QueryResult connection_pool_run(ConnectionPool *pool, const Query *query) {
    if (transaction.connection) {
        QueryResult result = run_in_transaction(pool, query);
        if (result.status != QUERY_LOST) {
            return result;
        }
        // Nothing was committed, so the statement can still run on its own.
    }
    PgConnection *connection = borrow(pool);
    if (!connection) {
        return (QueryResult){.status = QUERY_TIMED_OUT};
    }
    QueryResult result = pg_connection_run(connection, query);
    release(pool, connection, &result, is_large(query));
    report(pool, &result);
    return result;
}

QueryResult connection_pool_run_repeatable(ConnectionPool *pool, const Query *query) {
    QueryResult result = connection_pool_run(pool, query);
    return result.status == QUERY_LOST ? connection_pool_run(pool, query) : result;
}

bool connection_pool_reconnect(ConnectionPool *pool) {
    pthread_mutex_lock(&pool->mutex);
    pool->limit = CONNECTION_POOL_SIZE;
    if (pool->is_unreachable) {
        close_idle(pool);
    }
    PgConnection *connection =
        pool->is_unreachable && pool->size < CONNECTION_POOL_SIZE ? open_another(pool) : NULL;
    if (connection) {
        pool->idle[pool->idle_count++] = connection;
        pool->is_unreachable = false;
    }
    bool is_reachable = !pool->is_unreachable;
    pthread_mutex_unlock(&pool->mutex);
    return is_reachable;
}
