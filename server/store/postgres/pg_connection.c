#include "server/store/postgres/pg_connection.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/base/clock.h"

static const int64_t QUERY_TIMEOUT_MICROS = 4 * MICROS_PER_SECOND;

// The database's timeout is shorter than ours, because its error proves that nothing was changed.
// A plan that was made while the tables were small must still use the indexes.
static const char SETTINGS[] =
    "SET statement_timeout = '3s'; SET default_transaction_isolation = 'read committed';"
    "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET jit = off;"
    "SELECT set_config('synchronous_commit', 'on', false) "
    "WHERE current_setting('synchronous_commit') = 'off'";

static void set_failure(QueryResult *result, QueryStatus status, const char *message) {
    result->status = status;
    snprintf(result->reason, sizeof result->reason, "%.*s", (int)strcspn(message, "\n"), message);
}

static void set_lost(PgConnection *connection, QueryResult *result) {
    set_failure(result, QUERY_LOST, PQerrorMessage(connection->libpq));
}

// Sends what is buffered and takes in what arrives, until PQgetResult will not block.
static bool await_result(PgConnection *connection, int64_t deadline_micros, QueryResult *result) {
    for (;;) {
        int unsent = PQflush(connection->libpq);
        if (unsent < 0) {
            set_lost(connection, result);
            return false;
        }
        if (!PQisBusy(connection->libpq)) {
            return true;
        }
        struct pollfd socket = {PQsocket(connection->libpq), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        int64_t left_millis = (deadline_micros - monotonic_micros()) / MICROS_PER_MILLI;
        int ready = poll(&socket, 1, left_millis > 0 ? (int)left_millis : 0);
        if (ready == 0) {
            set_failure(result, QUERY_TIMED_OUT, "the database does not answer");
            return false;
        }
        if ((ready < 0 && errno != EINTR) || !PQconsumeInput(connection->libpq)) {
            set_lost(connection, result);
            return false;
        }
    }
}

// Only the severity ERROR means a rollback. FATAL, or an error from libpq, can follow a commit.
static void note_error(QueryResult *result, const PGresult *pg_result) {
    const char *severity = PQresultErrorField(pg_result, PG_DIAG_SEVERITY_NONLOCALIZED);
    const char *state = PQresultErrorField(pg_result, PG_DIAG_SQLSTATE);
    bool is_rollback = state && severity && strcmp(severity, "ERROR") == 0;
    set_failure(result, is_rollback ? QUERY_ERROR : QUERY_LOST, PQresultErrorMessage(pg_result));
    snprintf(result->state, sizeof result->state, "%s", state ? state : "");
}

// The commit comes after a statement's rows, so they count only once the database is ready again.
static QueryResult collect(PgConnection *connection, bool is_sent) {
    QueryResult result = {.status = QUERY_OK};
    int64_t deadline_micros = monotonic_micros() + QUERY_TIMEOUT_MICROS;
    bool is_rolled_back = false;
    if (!is_sent) {
        set_lost(connection, &result);
    }
    while (result.status == QUERY_OK || result.status == QUERY_ERROR) {
        if (!await_result(connection, deadline_micros, &result)) {
            break;
        }
        PGresult *pg_result = PQgetResult(connection->libpq);
        if (!pg_result) {
            break;
        }
        PQclear(result.rows);
        result.rows = pg_result;
        if (PQresultStatus(pg_result) != PGRES_TUPLES_OK &&
            PQresultStatus(pg_result) != PGRES_COMMAND_OK) {
            note_error(&result, pg_result);
            is_rolled_back |= result.status == QUERY_ERROR;
        }
    }
    result.may_have_run = !is_rolled_back;
    if (result.status != QUERY_OK) {
        PQclear(result.rows);
        result.rows = NULL;
    }
    return result;
}

QueryResult pg_connection_run_script(PgConnection *connection, const char *script) {
    return collect(connection, PQsendQuery(connection->libpq, script));
}

QueryResult pg_connection_run(PgConnection *connection, const Query *query) {
    assert(query->sql);
    int index = 0;
    while (connection->prepared[index] && connection->prepared[index] != query->sql) {
        index++;
        assert(index < PG_CONNECTION_MAX_STATEMENTS);
    }
    const char name[] = {(char)('a' + index), '\0'};
    if (!connection->prepared[index]) {
        QueryResult result =
            collect(connection, PQsendPrepare(connection->libpq, name, query->sql, 0, NULL));
        if (!query_result_finish(&result)) {
            result.may_have_run = false;
            return result;
        }
        connection->prepared[index] = query->sql;
    }
    int count = 0;
    while (count < QUERY_MAX_VALUES && query->values[count]) {
        count++;
    }
    return collect(connection, PQsendQueryPrepared(connection->libpq, name, count, query->values,
                                                   NULL, NULL, 0));
}

// With a bare '@', '/' or '?' in a password, libpq can acquire a part of it for something else.
static bool has_stray_at_sign(const char *url) {
    const char *authority = strstr(url, "://") + strlen("://");
    const char *last = strrchr(authority, '@');
    return last && last != authority + strcspn(authority, "@/?");
}

// As in "user:password/database", where the host has been forgotten.
static bool has_bad_port(const PQconninfoOption *options) {
    for (; options->keyword; options++) {
        if (options->val && strcmp(options->keyword, "port") == 0) {
            return options->val[strspn(options->val, "0123456789,")] != '\0';
        }
    }
    return false;
}

const char *pg_connection_check_url(const char *url) {
    assert(strstr(url, "://"));
    if (has_stray_at_sign(url)) {
        return "in the URL's user, password and parameters, write @ as %40, / as %2F and ? as %3F";
    }
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    if (!options) {
        return "the URL is malformed or has an unknown parameter; it should read "
               "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with % written as %25";
    }
    bool is_bad = has_bad_port(options);
    PQconninfoFree(options);
    return is_bad ? "the URL's port is not a number" : NULL;
}

static void ignore_notice(void *context, const char *message) {
    (void)context, (void)message;
}

static PGconn *connect_to(const char *url) {
    // The URL overrides what stands before it.
    const char *const keys[] = {"connect_timeout", "keepalives_idle", "fallback_application_name",
                                "dbname",          "client_encoding", NULL};
    const char *const values[] = {"2", "30", "steppool", url, "UTF8", NULL};
    return PQconnectdbParams(keys, values, true);
}

PgConnection *pg_connection_open(const char *url, QueryResult *failure) {
    *failure = (QueryResult){.status = QUERY_LOST, .reason = "there is no memory"};
    PgConnection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        return NULL;
    }
    connection->libpq = connect_to(url);
    if (PQstatus(connection->libpq) == CONNECTION_OK &&
        PQsetnonblocking(connection->libpq, true) == 0) {
        PQsetNoticeProcessor(connection->libpq, ignore_notice, NULL);
        *failure = pg_connection_run_script(connection, SETTINGS);
    } else {
        set_lost(connection, failure);
    }
    failure->may_have_run = false;
    if (!query_result_finish(failure)) {
        pg_connection_close(connection);
        return NULL;
    }
    return connection;
}

void pg_connection_close(PgConnection *connection) {
    if (connection) {
        PQfinish(connection->libpq);
        free(connection);
    }
}

bool pg_connection_is_stale(const PgConnection *connection) {
    return poll(&(struct pollfd){PQsocket(connection->libpq), POLLIN, 0}, 1, 0) > 0;
}

int64_t query_result_number(const QueryResult *result, int row, int column) {
    assert(result->rows);
    return strtoll(PQgetvalue(result->rows, row, column), NULL, 10);
}

bool query_result_finish(QueryResult *result) {
    PQclear(result->rows);
    result->rows = NULL;
    return result->status == QUERY_OK;
}
