#include "server/store/sqlite/sql.h"

#include <assert.h>

enum { BUSY_MILLIS = 1000 };

int sql_open(SqlConnection *connection, const char *name, int flags) {
    *connection = (SqlConnection){0};
    int code = sqlite3_open_v2(name, &connection->db, flags | SQLITE_OPEN_NOMUTEX, NULL);
    if (sql_failed(code)) {
        return code;
    }
    sqlite3_extended_result_codes(connection->db, true);
    return sqlite3_busy_timeout(connection->db, BUSY_MILLIS);
}

void sql_close(SqlConnection *connection) {
    for (size_t i = 0; i < SQL_MAX_STATEMENTS; i++) {
        sqlite3_finalize(connection->prepared[i].statement);
    }
    sqlite3_close(connection->db);
    *connection = (SqlConnection){0};
}

static void end_statement(SqlConnection *connection) {
    sqlite3_reset(connection->current);
    connection->current = NULL;
}

static int prepare(SqlConnection *connection, const char *sql) {
    size_t i = 0;
    while (connection->prepared[i].sql && connection->prepared[i].sql != sql) {
        i++;
        assert(i < SQL_MAX_STATEMENTS);
    }
    connection->prepared[i].sql = sql;
    sqlite3_stmt **statement = &connection->prepared[i].statement;
    int code = *statement ? SQLITE_OK
                          : sqlite3_prepare_v3(connection->db, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                               statement, NULL);
    connection->current = *statement;
    return code;
}

int sql_run(SqlConnection *connection, const char *sql, const SqlValue *values, size_t count) {
    end_statement(connection);
    int code = prepare(connection, sql);
    for (int i = 0; (size_t)i < count && code == SQLITE_OK; i++) {
        code = values[i].text ? sqlite3_bind_text(connection->current, i + 1, values[i].text, -1,
                                                  SQLITE_STATIC)
                              : sqlite3_bind_int64(connection->current, i + 1, values[i].number);
    }
    if (sql_failed(code)) {
        return code;
    }
    return sql_next(connection);
}

int sql_next(SqlConnection *connection) {
    assert(connection->current);
    return sqlite3_step(connection->current);
}

int64_t sql_number(SqlConnection *connection, int column) {
    return sqlite3_column_int64(connection->current, column);
}

const char *sql_text(SqlConnection *connection, int column) {
    const unsigned char *text = sqlite3_column_text(connection->current, column);
    return text ? (const char *)text : "";
}

int sql_script(SqlConnection *connection, const char *script) {
    end_statement(connection);
    return sqlite3_exec(connection->db, script, NULL, NULL, NULL);
}

void sql_end(SqlConnection *connection) {
    end_statement(connection);
    if (!sqlite3_get_autocommit(connection->db)) {
        sql_run(connection, "ROLLBACK", NULL, 0);
        end_statement(connection);
    }
}
