// One connection to PostgreSQL, with a cache of prepared statements. Every wait has a time limit.
// After a failure, the result says whether the statement may still have been committed. Not
// thread-safe.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_PG_CONNECTION_H
#define STEPPOOL_SERVER_STORE_POSTGRES_PG_CONNECTION_H

#include <libpq-fe.h>
#include <stdbool.h>
#include <stdint.h>

enum { PG_CONNECTION_MAX_STATEMENTS = 16, QUERY_MAX_VALUES = 12, QUERY_REASON_SIZE = 400 };

typedef struct {
    PGconn *libpq;
    const char *prepared[PG_CONNECTION_MAX_STATEMENTS];
} PgConnection;

// One statement.
typedef struct {
    const char *sql;                      // a constant: its address is the cache key
    const char *values[QUERY_MAX_VALUES]; // up to the first NULL
} Query;

typedef enum {
    QUERY_OK,
    QUERY_ERROR,     // rolled back; the connection can be used again
    QUERY_LOST,      // close the connection
    QUERY_TIMED_OUT, // close the connection
} QueryStatus;

typedef struct {
    QueryStatus status;
    PGresult *rows;    // the caller clears them; NULL unless OK
    bool may_have_run; // after a failure: whether it may have been committed
    char state[6];     // an error's SQLSTATE
    char reason[QUERY_REASON_SIZE];
} QueryResult;

// libpq's error messages quote parts of the URL. Returns NULL if they cannot contain the password.
// Otherwise returns what is wrong with the URL, without quoting it.
const char *pg_connection_check_url(const char *url);

// NULL on failure, which `failure` then explains.
PgConnection *pg_connection_open(const char *url, QueryResult *failure);
void pg_connection_close(PgConnection *connection);

// Whether the database has closed an idle connection. Not for a connection that uses LISTEN.
bool pg_connection_is_stale(const PgConnection *connection);

QueryResult pg_connection_run(PgConnection *connection, const Query *query);
// Runs several statements as one transaction, and gives the last one's rows.
QueryResult pg_connection_run_script(PgConnection *connection, const char *script);

int64_t query_result_number(const QueryResult *result, int row, int column);

// Frees the rows, and returns whether the statement succeeded.
bool query_result_finish(QueryResult *result);

#endif
