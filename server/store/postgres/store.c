#include "server/store/postgres/store.h"

#include <stdlib.h>

#include "api/base/clock.h"
#include "server/log.h"
#include "server/store/postgres/herald.h"
#include "server/store/postgres/link_pool.h"
#include "server/store/postgres/schema.h"
#include "server/store/postgres/statements.h"
#include "server/store/postgres/url.h"
#include "server/store/postgres/values.h"

static const int64_t SWEEP_MICROS = 250 * MICROS_PER_MILLI;

typedef struct {
    Store store;
    Health health;
    LinkPool links;
    Herald herald;
    atomic_bool has_failed_a_read; // which may have been for watchers, who do not try again
    char url[];
} PostgresStore;

static PostgresStore *postgres_of(Store *store) {
    return (PostgresStore *)store;
}

static Answer ask(Store *store, Query query) {
    return link_pool_run_repeatable(&postgres_of(store)->links, &query);
}

static StoreStatus find(Store *store, Query query, Answer *answer) {
    *answer = ask(store, query);
    if (answer->kind != ANSWER_OK) {
        postgres_of(store)->has_failed_a_read = true;
        return STORE_FAILED;
    }
    return PQntuples(answer->rows) == 0 ? STORE_ABSENT : STORE_OK;
}

// `reached` is how far the reader has come. No link is held during a callback.
static StoreStatus deliver_rows(Store *store, Revision reached, int64_t last_version,
                                StoreReader *reader) {
    StoreStatus status = STORE_OK;
    for (bool wants_more = reached.version < last_version; wants_more && status == STORE_OK;) {
        Answer page;
        Query query = {SQL_PAGE,
                       {reached.id, DECIMAL(reached.incarnation), DECIMAL(reached.version)}};
        status = find(store, query, &page);
        if (status == STORE_OK && PQgetisnull(page.rows, 0, 0)) {
            health_complain(&postgres_of(store)->health, "some of an executor's commands are gone");
            status = STORE_FAILED;
        }
        for (int i = 0; status == STORE_OK && wants_more && i < PQntuples(page.rows); i++) {
            StoredRow row = {answer_number(&page, i, 0), answer_number(&page, i, 1),
                             PQgetvalue(page.rows, i, 2)};
            reached.version = row.version;
            wants_more = reader->row(reader, &row) && reached.version < last_version;
        }
        PQclear(page.rows);
    }
    return status;
}

static StoreStatus read_executor(Store *store, Revision known, StoreReader *reader) {
    Answer answer;
    StoreStatus status = find(store, (Query){SQL_HEAD, {known.id}}, &answer);
    if (status == STORE_OK) {
        StoredHead head = {answer_number(&answer, 0, 0), answer_number(&answer, 0, 1),
                           (int)answer_number(&answer, 0, 2), PQgetvalue(answer.rows, 0, 3),
                           answer_number(&answer, 0, 4)};
        Revision reached = {known.id, head.incarnation,
                            known.incarnation == head.incarnation ? known.version : 0};
        if (reader->head(reader, &head)) {
            status = deliver_rows(store, reached, head.version, reader);
        }
    }
    PQclear(answer.rows);
    return status;
}

// `id` is what the change concerns, or NULL if that could be anything.
static StoreStatus run_change(Store *store, const Query *query, const char *id, Answer *answer) {
    *answer = link_pool_run(&postgres_of(store)->links, query);
    if (answer->kind == ANSWER_OK) {
        return STORE_OK;
    }
    if (!answer->may_have_run) {
        return STORE_FAILED;
    }
    herald_announce(&postgres_of(store)->herald, id);
    return STORE_UNKNOWN;
}

static StoreStatus run_write(Store *store, const Query *query, const char *id) {
    Answer answer;
    StoreStatus status = run_change(store, query, id, &answer);
    if (status == STORE_OK) {
        const char *verdict = PQntuples(answer.rows) == 1 ? PQgetvalue(answer.rows, 0, 0) : "";
        status = strcmp(verdict, "ok") == 0         ? STORE_OK
                 : strcmp(verdict, "conflict") == 0 ? STORE_CONFLICT
                 : strcmp(verdict, "full") == 0     ? STORE_FULL
                                                    : STORE_FAILED;
    }
    if (status == STORE_OK) {
        store->commits++;
        herald_announce(&postgres_of(store)->herald, id);
    }
    PQclear(answer.rows);
    return status;
}

static StoreStatus write_executor(Store *store, const StoreWrite *write) {
    Allocator allocator = allocator_system();
    Buffer versions = {.allocator = &allocator}, hashes = versions, commands = versions;
    Revision expected = write->expected;
    int64_t version = expected.version;
    for (size_t i = 0; i < write->row_count; i++) {
        version = write->rows[i].version;
        array_literal_add(&versions, DECIMAL(version));
        array_literal_add(&hashes, DECIMAL(write->rows[i].hash));
        array_literal_add(&commands, write->rows[i].commands);
    }
    // An append has no config, so its values end there.
    Query query = {write->config ? SQL_CREATE : SQL_APPEND,
                   {expected.id, DECIMAL(expected.incarnation), DECIMAL(expected.version),
                    DECIMAL(version), write->summary, array_literal_end(&versions),
                    array_literal_end(&hashes), array_literal_end(&commands), write->config,
                    DECIMAL(write->rules_version), DECIMAL(write->max_executors)}};
    StoreStatus status = versions.failed || hashes.failed || commands.failed
                             ? STORE_FAILED
                             : run_write(store, &query, expected.id);
    buffer_free(&versions);
    buffer_free(&hashes);
    buffer_free(&commands);
    return status;
}

// With no visitor it is one executor's removal, for which finding nothing is a conflict.
static StoreStatus run_removal(Store *store, Query query, StoreVisitor *removed) {
    Answer answer;
    StoreStatus status = run_change(store, &query, removed ? NULL : query.values[0], &answer);
    if (status != STORE_OK) {
        return status;
    }
    int count = PQntuples(answer.rows);
    store->commits += count > 0;
    for (int i = 0; i < count; i++) {
        herald_announce(&postgres_of(store)->herald, PQgetvalue(answer.rows, i, 0));
        if (removed) {
            removed->visit(removed, PQgetvalue(answer.rows, i, 0), NULL);
        }
    }
    PQclear(answer.rows);
    return removed || count > 0 ? STORE_OK : STORE_CONFLICT;
}

static StoreStatus remove_executor(Store *store, Revision expected) {
    Query query = {SQL_REMOVE,
                   {expected.id, DECIMAL(expected.incarnation), DECIMAL(expected.version)}};
    return run_removal(store, query, NULL);
}

static StoreStatus remove_prefix(Store *store, const char *prefix, StoreVisitor *removed) {
    return run_removal(store, (Query){SQL_REMOVE_PREFIX, {prefix}}, removed);
}

static StoreStatus remove_idle(Store *store, int64_t idle_millis, StoreVisitor *removed) {
    return run_removal(store, (Query){SQL_REMOVE_IDLE, {DECIMAL(idle_millis)}}, removed);
}

static StoreStatus list(Store *store, IdRange range, StoreVisitor *visitor) {
    int64_t limit = range.limit < INT64_MAX ? (int64_t)range.limit : INT64_MAX;
    Answer answer = ask(store, (Query){SQL_LIST, {range.prefix, range.after, DECIMAL(limit)}});
    for (int i = 0; answer.rows && i < PQntuples(answer.rows); i++) {
        visitor->visit(visitor, PQgetvalue(answer.rows, i, 0), PQgetvalue(answer.rows, i, 1));
    }
    return answer_finish(&answer) ? STORE_OK : STORE_FAILED;
}

static StoreStatus ask_number(Store *store, const char *sql, int64_t *number) {
    Answer answer = ask(store, (Query){.sql = sql});
    *number = answer.rows && PQntuples(answer.rows) > 0 ? answer_number(&answer, 0, 0) : 0;
    return answer_finish(&answer) ? STORE_OK : STORE_FAILED;
}

static StoreStatus count_executors(Store *store, int64_t *count) {
    return ask_number(store, SQL_COUNT, count);
}

static StoreStatus touch(Store *store, const char *const *ids, size_t count) {
    Allocator allocator = allocator_system();
    Buffer array = {.allocator = &allocator};
    for (size_t i = 0; i < count; i++) {
        array_literal_add(&array, ids[i]);
    }
    const char *literal = array_literal_end(&array);
    Answer answer = {.kind = ANSWER_ERROR};
    if (literal) {
        answer = ask(store, (Query){SQL_TOUCH, {literal}});
    }
    buffer_free(&array);
    return answer_finish(&answer) ? STORE_OK : STORE_FAILED;
}

static void subscribe(Store *store, StoreVisitor *changed) {
    postgres_of(store)->herald.subscriber = changed;
}

// Sweeping also shows a node that has no requests when the database goes away.
static void probe(Store *store) {
    PostgresStore *self = postgres_of(store);
    int64_t number;
    if (!link_pool_reconnect(&self->links)) {
        return;
    }
    if (atomic_exchange(&self->has_failed_a_read, false)) {
        herald_recheck(&self->herald);
    }
    if (self->health.has_failed) {
        if (ask_number(store, SQL_TRY_WRITE, &number) != STORE_OK) {
            return;
        }
        health_recover(&self->health);
    }
    int64_t deadline_micros = monotonic_micros() + SWEEP_MICROS;
    do {
        ask_number(store, SQL_SWEEP, &number);
    } while (number > 0 && monotonic_micros() < deadline_micros);
}

static bool is_healthy(Store *store) {
    return !postgres_of(store)->health.has_failed;
}

static void close_store(Store *store) {
    PostgresStore *self = postgres_of(store);
    herald_stop(&self->herald);
    link_pool_destroy(&self->links);
    free(self);
}

static Store *start(const char *url) {
    size_t url_size = strlen(url) + 1;
    PostgresStore *self = calloc(1, sizeof *self + url_size);
    if (!self || !herald_start(&self->herald, memcpy(self->url, url, url_size))) {
        free(self);
        return NULL;
    }
    link_pool_init(&self->links, self->url, &self->health);
    self->store = (Store){.is_shared = true,
                          .read = read_executor,
                          .write = write_executor,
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

Store *postgres_store_open(const char *url) {
    Answer failure;
    const char *fault = url_fault(url);
    Link *link = fault ? NULL : link_open(url, &failure);
    bool is_ready = link && schema_prepare(link, &failure);
    Store *store = is_ready ? start(url) : NULL;
    if (store) {
        log_info("keeping executors in the PostgreSQL database %s at %s, port %s",
                 PQdb(link->connection), PQhost(link->connection), PQport(link->connection));
    } else {
        fault = is_ready ? "there is no memory or no thread left" : fault;
        log_error("cannot use the PostgreSQL database: %s", fault ? fault : failure.reason);
    }
    link_close(link);
    return store;
}
