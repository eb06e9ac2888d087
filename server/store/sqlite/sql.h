// A SQLite connection with a cache of prepared statements. It runs one statement at a time, and is
// not thread-safe. Functions return SQLite's extended result codes.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_SQL_H
#define STEPPOOL_SERVER_STORE_SQLITE_SQL_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SQL_MAX_STATEMENTS = 32 };

typedef struct {
    sqlite3 *db;
    sqlite3_stmt *current;
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } prepared[SQL_MAX_STATEMENTS];
} SqlConnection;

// Text, or else a number.
typedef struct {
    const char *text;
    int64_t number;
} SqlValue;

// Close the connection even if opening fails.
int sql_open(SqlConnection *connection, const char *name, int flags);
void sql_close(SqlConnection *connection);

// Ends the previous statement, and runs this one up to its first row. Returns SQLITE_ROW,
// SQLITE_DONE or an error. `sql` must be a constant, because its address is the key in the cache.
// Text values are borrowed until the statement ends.
int sql_run(SqlConnection *connection, const char *sql, const SqlValue *values, size_t count);

#define SQL_RUN(connection, sql, ...)                                                              \
    sql_run(connection, sql, (SqlValue[]){__VA_ARGS__},                                            \
            sizeof((SqlValue[]){__VA_ARGS__}) / sizeof(SqlValue))

int sql_next(SqlConnection *connection);
int64_t sql_number(SqlConnection *connection, int column);
// Never NULL. It lasts until the next row.
const char *sql_text(SqlConnection *connection, int column);

// Runs statements without adding them to the cache.
int sql_script(SqlConnection *connection, const char *script);

// Ends the current statement, and rolls back whatever has not been committed.
void sql_end(SqlConnection *connection);

static inline bool sql_failed(int code) {
    return code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE;
}

static inline int sql_primary_code(int code) {
    return code & 0xff;
}

#endif
