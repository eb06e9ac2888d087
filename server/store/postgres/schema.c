#include "server/store/postgres/schema.h"

#include <inttypes.h>
#include <stdio.h>

enum { SCHEMA_VERSION = 1 };

// steppool_store has one row. Whatever changes `executors` there locks that row before any other,
// which makes the limit exact and rules out deadlocks. A removal only moves the slot to
// steppool_removed, so it is quick however long the history; the rows are deleted later.
static const char TABLES[] = "CREATE TABLE steppool_store ("
                             "  format_version integer NOT NULL,"
                             "  executors bigint NOT NULL);"
                             "INSERT INTO steppool_store VALUES (1, 0);"
                             "CREATE TABLE steppool_executors ("
                             "  id text COLLATE \"C\" PRIMARY KEY,"
                             "  slot bigint GENERATED ALWAYS AS IDENTITY,"
                             "  incarnation bigint NOT NULL,"
                             "  version bigint NOT NULL,"
                             "  touched_at timestamptz NOT NULL,"
                             "  rules_version integer NOT NULL,"
                             "  config text NOT NULL,"
                             "  summary text NOT NULL) WITH (fillfactor = 70);"
                             "CREATE TABLE steppool_commands ("
                             "  slot bigint,"
                             "  version bigint,"
                             "  hash bigint NOT NULL,"
                             "  commands text NOT NULL,"
                             "  PRIMARY KEY (slot, version));"
                             "CREATE TABLE steppool_removed (slot bigint PRIMARY KEY)";

static bool query_number(PgConnection *connection, const char *sql, int64_t *number,
                         QueryResult *result) {
    *result = pg_connection_run_script(connection, sql);
    *number = result->rows && PQntuples(result->rows) == 1 ? query_result_number(result, 0, 0) : 0;
    return query_result_finish(result);
}

bool schema_prepare(PgConnection *connection, QueryResult *failure) {
    // The lock is held by the session, so the next transactions see the tables that another node
    // created. Its key is "steppool" in ASCII.
    int64_t number;
    if (!query_number(connection, "SELECT pg_advisory_lock(x'73746570706f6f6c'::bigint)", &number,
                      failure)) {
        return false;
    }
    if (!query_number(connection, "SELECT count(to_regclass('steppool_store'))", &number,
                      failure)) {
        return false;
    }
    bool has_tables = number != 0;
    if (!has_tables && !query_number(connection, TABLES, &number, failure)) {
        return false;
    }
    if (!query_number(connection, "SELECT format_version FROM steppool_store", &number, failure)) {
        return false;
    }
    if (number != SCHEMA_VERSION) {
        snprintf(failure->reason, sizeof failure->reason,
                 "%s: its format is %" PRId64 ", and this release knows %d",
                 number > SCHEMA_VERSION ? "a newer release of steppool wrote it" : "it is damaged",
                 number, SCHEMA_VERSION);
        return false;
    }
    return true;
}
