#include "server/store/sqlite/record.h"

#include <assert.h>

#include "server/store/sqlite/format.h"

static void start_tail(Record *record) {
    record->tail_after_version = record->revision.version;
    record->tail_checksum = format_position(record->slot, record->revision.version);
    record->tail.length = 0;
}

int record_start(Record *record, Revision revision) {
    record->revision = revision;
    for (int64_t slot = format_first_slot(revision.incarnation);;
         slot = (slot + 1) & FORMAT_MAX_SLOT) {
        int code = SQL_RUN(record->connection,
                           "SELECT 1 FROM executors WHERE slot = ? UNION ALL "
                           "SELECT 1 FROM chunks WHERE position BETWEEN ? AND ?",
                           {.number = slot}, {.number = format_position(slot, 0)},
                           {.number = format_position(slot, FORMAT_MAX_VERSION)});
        if (code != SQLITE_ROW) {
            record->slot = slot;
            start_tail(record);
            return code;
        }
    }
}

int record_find(Record *record, Revision revision) {
    SqlConnection *connection = record->connection;
    int code = SQL_RUN(connection,
                       "SELECT slot, version, tail_after_version, tail_checksum, tail "
                       "FROM executors WHERE id = ? AND incarnation = ?",
                       {.text = revision.id}, {.number = revision.incarnation});
    if (code == SQLITE_ROW) {
        record->slot = sql_number(connection, 0);
        record->revision = (Revision){revision.id, revision.incarnation, sql_number(connection, 1)};
        record->tail_after_version = sql_number(connection, 2);
        record->tail_checksum = sql_number(connection, 3);
        record->tail.length = 0;
        buffer_add(&record->tail, sql_text(connection, 4));
    }
    return code;
}

int record_add_row(Record *record, const StoredRow *row) {
    size_t length_before = record->tail.length;
    format_add_row(&record->tail, row);
    const char *rows = buffer_string(&record->tail);
    if (!rows) {
        return SQLITE_NOMEM;
    }
    record->revision.version = row->version;
    record->tail_checksum = format_chunk_checksum(record->tail_checksum, rows + length_before);
    if (record->tail.length <= FORMAT_TAIL_BYTES) {
        return SQLITE_OK;
    }
    int code = SQL_RUN(record->connection, "INSERT INTO chunks VALUES (?, ?, ?, ?)",
                       {.number = format_position(record->slot, row->version)},
                       {.number = record->tail_after_version}, {.number = record->tail_checksum},
                       {.text = rows});
    start_tail(record);
    return code;
}

int record_insert(Record *record, const StoreWrite *creation, int64_t touched_at_millis) {
    assert(creation->config);
    const char *tail = buffer_string(&record->tail);
    if (!tail) {
        return SQLITE_NOMEM;
    }
    Revision revision = record->revision;
    int64_t checksum =
        format_creation_checksum(record->slot, creation->rules_version, creation->config);
    return SQL_RUN(
        record->connection,
        "INSERT INTO executors VALUES (?, ?, ?, ?, ?5, ?5, ?, ?, ?, ?, ?, ?, ?, ?)",
        {.number = record->slot}, {.text = revision.id}, {.number = revision.incarnation},
        {.number = revision.version}, {.number = touched_at_millis},
        {.number = creation->rules_version}, {.number = checksum},
        {.number = format_state_checksum(revision, creation->summary)}, {.text = creation->config},
        {.text = creation->summary}, {.number = record->tail_after_version},
        {.number = record->tail_checksum}, {.text = tail});
}

int record_update(Record *record, const char *summary, int64_t touched_at_millis) {
    const char *tail = buffer_string(&record->tail);
    if (!tail) {
        return SQLITE_NOMEM;
    }
    return SQL_RUN(record->connection,
                   "UPDATE executors SET version = ?, touched_at = max(touched_at, ?), "
                   "state_checksum = ?, summary = ?, tail_after_version = ?, tail_checksum = ?, "
                   "tail = ? WHERE slot = ?",
                   {.number = record->revision.version}, {.number = touched_at_millis},
                   {.number = format_state_checksum(record->revision, summary)}, {.text = summary},
                   {.number = record->tail_after_version}, {.number = record->tail_checksum},
                   {.text = tail}, {.number = record->slot});
}

int record_remove(SqlConnection *connection, int64_t slot) {
    int code = SQL_RUN(connection, "DELETE FROM executors WHERE slot = ?", {.number = slot});
    if (sql_failed(code)) {
        return code;
    }
    return sqlite3_changes(connection->db) == 1 ? code : SQLITE_CORRUPT_INDEX;
}

int record_remove_chunks(SqlConnection *connection, int64_t slot) {
    return SQL_RUN(connection, "DELETE FROM chunks WHERE position BETWEEN ? AND ?",
                   {.number = format_position(slot, 0)},
                   {.number = format_position(slot, FORMAT_MAX_VERSION)});
}
