#include "server/store/postgres/store.h"

#include <assert.h>
#include <stdlib.h>

#include "api/base/clock.h"
#include "server/log.h"
#include "server/store/postgres/connection_pool.h"
#include "server/store/postgres/notifier.h"
#include "server/store/postgres/schema.h"
#include "server/store/postgres/statement.h"

static const int64_t SWEEP_MICROS = 250 * MICROS_PER_MILLI;

typedef struct {
    Store store;
    Health health;
    ConnectionPool pool;
    Notifier notifier;
    atomic_bool has_failed_a_read; // watchers do not retry a read, so the probe wakes them
    char url[];
} PostgresStore;

static PostgresStore *postgres_of(Store *store) {
    return (PostgresStore *)store;
}

static QueryResult run_query(Store *store, Query query) {
    return connection_pool_run_repeatable(&postgres_of(store)->pool, &query);
}

static StoreStatus find(Store *store, Query query, QueryResult *result) {
    *result = run_query(store, query);
    if (result->status != QUERY_OK) {
        postgres_of(store)->has_failed_a_read = true;
        return STORE_FAILED;
    }
    return PQntuples(result->rows) == 0 ? STORE_ABSENT : STORE_OK;
}

// `reached` is how far the reader has come. Unless the thread has a lock, no connection is held
// during a callback.
static StoreStatus deliver_rows(Store *store, Revision reached, int64_t last_version,
                                StoreReader *reader) {
    StoreStatus status = STORE_OK;
    for (bool wants_more = reached.version < last_version; wants_more && status == STORE_OK;) {
        QueryResult page;
        Query query = {STATEMENT_PAGE,
                       {reached.id, DECIMAL(reached.incarnation), DECIMAL(reached.version)}};
        status = find(store, query, &page);
        if (status == STORE_OK && PQgetisnull(page.rows, 0, 0)) {
            health_log_error(&postgres_of(store)->health,
                             "some of an executor's commands are gone");
            status = STORE_FAILED;
        }
        for (int i = 0; status == STORE_OK && wants_more && i < PQntuples(page.rows); i++) {
            StoredRow row = {query_result_number(&page, i, 0), query_result_number(&page, i, 1),
                             PQgetvalue(page.rows, i, 2)};
            reached.version = row.version;
            wants_more = reader->row(reader, &row) && reached.version < last_version;
        }
        PQclear(page.rows);
    }
    return status;
}

static StoreStatus read_executor(Store *store, Revision known, StoreReader *reader) {
    QueryResult result;
    StoreStatus status = find(store, (Query){STATEMENT_HEAD, {known.id}}, &result);
    if (status == STORE_OK) {
        StoredHead head = {query_result_number(&result, 0, 0), query_result_number(&result, 0, 1),
                           (int)query_result_number(&result, 0, 2), PQgetvalue(result.rows, 0, 3),
                           query_result_number(&result, 0, 4)};
        Revision reached = {known.id, head.incarnation,
                            known.incarnation == head.incarnation ? known.version : 0};
        if (reader->head(reader, &head)) {
            status = deliver_rows(store, reached, head.version, reader);
        }
    }
    PQclear(result.rows);
    return status;
}

// `id` is what the change concerns, or NULL if that could be anything.
static StoreStatus run_change(Store *store, const Query *query, const char *id,
                              QueryResult *result) {
    ConnectionPool *pool = &postgres_of(store)->pool;
    *result = connection_pool_run(pool, query);
    QueryResult commit = connection_pool_commit(pool); // if this thread holds a lock
    if (commit.status != QUERY_OK) {
        PQclear(result->rows);
        *result = commit;
    }
    if (result->status == QUERY_OK) {
        return STORE_OK;
    }
    if (!result->may_have_run) {
        return STORE_FAILED;
    }
    notifier_publish(&postgres_of(store)->notifier, id);
    return STORE_UNKNOWN;
}

static StoreStatus write_status(const QueryResult *result) {
    const char *text = PQntuples(result->rows) == 1 ? PQgetvalue(result->rows, 0, 0) : "";
    if (strcmp(text, "ok") == 0) {
        return STORE_OK;
    }
    if (strcmp(text, "conflict") == 0) {
        return STORE_CONFLICT;
    }
    return strcmp(text, "full") == 0 ? STORE_FULL : STORE_FAILED;
}

static StoreStatus run_write(Store *store, const Query *query, const char *id) {
    QueryResult result;
    StoreStatus status = run_change(store, query, id, &result);
    if (status != STORE_OK) {
        return status;
    }
    status = write_status(&result);
    if (status == STORE_OK) {
        store->commits++;
        notifier_publish(&postgres_of(store)->notifier, id);
    }
    PQclear(result.rows);
    return status;
}

static StoreStatus write_executor(Store *store, const StoreWrite *write) {
    assert(write->config || write->row_count > 0);
    Allocator allocator = allocator_system();
    Buffer versions = {.allocator = &allocator}, hashes = versions, commands = versions;
    Revision expected = write->expected;
    int64_t version = expected.version;
    for (size_t i = 0; i < write->row_count; i++) {
        version = write->rows[i].version;
        statement_array_add(&versions, DECIMAL(version));
        statement_array_add(&hashes, DECIMAL(write->rows[i].hash));
        statement_array_add(&commands, write->rows[i].commands);
    }
    // An append has no config, so its values end there.
    Query query = {write->config ? STATEMENT_CREATE : STATEMENT_APPEND,
                   {expected.id, DECIMAL(expected.incarnation), DECIMAL(expected.version),
                    DECIMAL(version), write->summary, statement_array_end(&versions),
                    statement_array_end(&hashes), statement_array_end(&commands), write->config,
                    DECIMAL(write->rules_version), DECIMAL(write->max_executors)}};
    StoreStatus status = versions.failed || hashes.failed || commands.failed
                             ? STORE_FAILED
                             : run_write(store, &query, expected.id);
    buffer_free(&versions);
    buffer_free(&hashes);
    buffer_free(&commands);
    return status;
}

static void lock(Store *store, const char *id) {
    connection_pool_begin(&postgres_of(store)->pool, &(Query){STATEMENT_LOCK, {id}});
}

static void unlock(Store *store) {
    connection_pool_commit(&postgres_of(store)->pool);
}

// With no visitor it is one executor's removal, for which finding nothing is a conflict.
static StoreStatus run_removal(Store *store, Query query, StoreVisitor *removed) {
    QueryResult result;
    StoreStatus status = run_change(store, &query, removed ? NULL : query.values[0], &result);
    if (status != STORE_OK) {
        return status;
    }
    int count = PQntuples(result.rows);
    store->commits += count > 0;
    for (int i = 0; i < count; i++) {
        notifier_publish(&postgres_of(store)->notifier, PQgetvalue(result.rows, i, 0));
        if (removed) {
            removed->visit(removed, PQgetvalue(result.rows, i, 0), NULL);
        }
    }
    PQclear(result.rows);
    return removed || count > 0 ? STORE_OK : STORE_CONFLICT;
}

static StoreStatus remove_executor(Store *store, Revision expected) {
    Query query = {STATEMENT_REMOVE,
                   {expected.id, DECIMAL(expected.incarnation), DECIMAL(expected.version)}};
    return run_removal(store, query, NULL);
}

static StoreStatus remove_prefix(Store *store, const char *prefix, StoreVisitor *removed) {
    return run_removal(store, (Query){STATEMENT_REMOVE_PREFIX, {prefix}}, removed);
}

static StoreStatus remove_idle(Store *store, int64_t idle_millis, StoreVisitor *removed) {
    return run_removal(store, (Query){STATEMENT_REMOVE_IDLE, {DECIMAL(idle_millis)}}, removed);
}

static StoreStatus list(Store *store, IdRange range, StoreVisitor *visitor) {
    int64_t limit = range.limit < INT64_MAX ? (int64_t)range.limit : INT64_MAX;
    QueryResult result =
        run_query(store, (Query){STATEMENT_LIST, {range.prefix, range.after, DECIMAL(limit)}});
    for (int i = 0; result.rows && i < PQntuples(result.rows); i++) {
        visitor->visit(visitor, PQgetvalue(result.rows, i, 0), PQgetvalue(result.rows, i, 1));
    }
    return query_result_finish(&result) ? STORE_OK : STORE_FAILED;
}

static StoreStatus query_number(Store *store, const char *sql, int64_t *number) {
    QueryResult result = run_query(store, (Query){.sql = sql});
    *number = result.rows && PQntuples(result.rows) > 0 ? query_result_number(&result, 0, 0) : 0;
    return query_result_finish(&result) ? STORE_OK : STORE_FAILED;
}

static StoreStatus count_executors(Store *store, int64_t *count) {
    return query_number(store, STATEMENT_COUNT, count);
}

static StoreStatus touch(Store *store, const char *const *ids, size_t count) {
    Allocator allocator = allocator_system();
    Buffer array = {.allocator = &allocator};
    for (size_t i = 0; i < count; i++) {
        statement_array_add(&array, ids[i]);
    }
    const char *literal = statement_array_end(&array);
    QueryResult result = {.status = QUERY_ERROR};
    if (literal) {
        result = run_query(store, (Query){STATEMENT_TOUCH, {literal}});
    }
    buffer_free(&array);
    return query_result_finish(&result) ? STORE_OK : STORE_FAILED;
}

static void subscribe(Store *store, StoreVisitor *changed) {
    postgres_of(store)->notifier.subscriber = changed;
}

// The sweep also lets a node with no requests notice that the database is unreachable.
static void probe(Store *store) {
    PostgresStore *self = postgres_of(store);
    int64_t number;
    if (!connection_pool_reconnect(&self->pool)) {
        return;
    }
    if (atomic_exchange(&self->has_failed_a_read, false)) {
        notifier_recheck(&self->notifier);
    }
    if (self->health.has_failed) {
        if (query_number(store, STATEMENT_TRY_WRITE, &number) != STORE_OK) {
            return;
        }
        health_recover(&self->health);
    }
    int64_t deadline_micros = monotonic_micros() + SWEEP_MICROS;
    do {
        query_number(store, STATEMENT_SWEEP, &number);
    } while (number > 0 && monotonic_micros() < deadline_micros);
}

static bool is_healthy(Store *store) {
    return !postgres_of(store)->health.has_failed;
}

static void close_store(Store *store) {
    PostgresStore *self = postgres_of(store);
    notifier_stop(&self->notifier);
    connection_pool_destroy(&self->pool);
    free(self);
}

static Store *start(const char *url) {
    size_t url_size = strlen(url) + 1;
    PostgresStore *self = calloc(1, sizeof *self + url_size);
    if (!self || !notifier_start(&self->notifier, memcpy(self->url, url, url_size))) {
        free(self);
        return NULL;
    }
    connection_pool_init(&self->pool, self->url, &self->health);
    self->store = (Store){.is_shared = true,
                          .read = read_executor,
                          .write = write_executor,
                          .lock = lock,
                          .unlock = unlock,
                          .remove = remove_executor,
                          .remove_prefix = remove_prefix,
                          .list = list,
                          .count = count_executors,
                          .touch = touch,
                          .remove_idle = remove_idle,
                          .subscribe = subscribe,
                          .probe = probe,
                          .is_healthy = is_healthy,
                          .close = close_store};
    return &self->store;
}

static void log_open_error(const char *reason) {
    log_error("cannot use the PostgreSQL database: %s", reason);
}

Store *postgres_store_open(const char *url) {
    const char *url_error = pg_connection_check_url(url);
    if (url_error) {
        log_open_error(url_error);
        return NULL;
    }
    QueryResult failure;
    PgConnection *connection = pg_connection_open(url, &failure);
    if (!connection || !schema_prepare(connection, &failure)) {
        log_open_error(failure.reason);
        pg_connection_close(connection);
        return NULL;
    }
    Store *store = start(url);
    if (store) {
        log_info("keeping executors in the PostgreSQL database %s at %s, port %s",
                 PQdb(connection->libpq), PQhost(connection->libpq), PQport(connection->libpq));
    } else {
        log_open_error("there is no memory or no thread left");
    }
    pg_connection_close(connection);
    return store;
}
