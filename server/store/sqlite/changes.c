#include "server/store/sqlite/changes.h"

#include "server/store/sqlite/format.h"

static int refuse(Change *change, StoreStatus status) {
    change->status = status;
    return SQLITE_OK;
}

// Gives SQLITE_ROW if the executor is as expected.
static int find_slot(SqlConnection *connection, Revision expected, int64_t *slot) {
    int code = SQL_RUN(
        connection, "SELECT slot FROM executors WHERE id = ? AND incarnation = ? AND version = ?",
        {.text = expected.id}, {.number = expected.incarnation}, {.number = expected.version});
    *slot = code == SQLITE_ROW ? sql_number(connection, 0) : 0;
    return code;
}

// Slots are few enough to run out if they were counted up, so the search starts at a random one.
static int find_free_slot(SqlConnection *connection, int64_t incarnation, int64_t *slot) {
    for (*slot = incarnation & FORMAT_MAX_SLOT;; *slot = (*slot + 1) & FORMAT_MAX_SLOT) {
        int code = SQL_RUN(connection, "SELECT 1 FROM executors WHERE slot = ?", {.number = *slot});
        if (code != SQLITE_ROW) {
            return code;
        }
    }
}

static Revision revision_after(const StoreWrite *write) {
    Revision revision = write->expected;
    if (write->row_count > 0) {
        revision.version = write->rows[write->row_count - 1].version;
    }
    return revision;
}

static int insert_rows(SqlConnection *connection, int64_t slot, const StoreWrite *write) {
    int code = SQLITE_OK;
    int64_t after_version = write->expected.version;
    for (size_t i = 0; i < write->row_count && !sql_failed(code); i++) {
        const StoredRow *row = &write->rows[i];
        int64_t position = format_position(slot, row->version);
        int64_t checksum = format_row_checksum(position, after_version, row->commands);
        code = SQL_RUN(connection, "INSERT INTO commands VALUES (?, ?, ?, ?, ?)",
                       {.number = position}, {.number = after_version}, {.number = row->hash},
                       {.number = checksum}, {.text = row->commands});
        after_version = row->version;
    }
    return code;
}

static int create(Change *change, Transaction *transaction) {
    SqlConnection *connection = transaction->connection;
    const StoreWrite *write = change->write;
    Revision revision = revision_after(write);
    int code = SQL_RUN(connection, "SELECT 1 FROM executors WHERE id = ?", {.text = revision.id});
    if (code != SQLITE_DONE) {
        return sql_failed(code) ? code : refuse(change, STORE_CONFLICT);
    }
    if (transaction->executors >= write->max_executors) {
        return refuse(change, STORE_FULL);
    }
    int64_t slot;
    code = find_free_slot(connection, revision.incarnation, &slot);
    if (sql_failed(code)) {
        return code;
    }
    int64_t creation_checksum = format_creation_checksum(slot, write->rules_version, write->config);
    int64_t state_checksum = format_state_checksum(revision, write->summary);
    code = SQL_RUN(connection, "INSERT INTO executors VALUES (?, ?, ?, ?, ?5, ?5, ?, ?, ?, ?, ?)",
                   {.number = slot}, {.text = revision.id}, {.number = revision.incarnation},
                   {.number = revision.version}, {.number = transaction->now_millis},
                   {.number = write->rules_version}, {.number = creation_checksum},
                   {.number = state_checksum}, {.text = write->config}, {.text = write->summary});
    transaction->executors++;
    return sql_failed(code) ? code : insert_rows(connection, slot, write);
}

static int append(Change *change, Transaction *transaction) {
    SqlConnection *connection = transaction->connection;
    const StoreWrite *write = change->write;
    int64_t slot;
    int code = find_slot(connection, write->expected, &slot);
    if (code != SQLITE_ROW) {
        return sql_failed(code) ? code : refuse(change, STORE_CONFLICT);
    }
    Revision revision = revision_after(write);
    int64_t checksum = format_state_checksum(revision, write->summary);
    code = SQL_RUN(connection,
                   "UPDATE executors SET version = ?, touched_at = ?, state_checksum = ?, "
                   "summary = ? WHERE slot = ?",
                   {.number = revision.version}, {.number = transaction->now_millis},
                   {.number = checksum}, {.text = write->summary}, {.number = slot});
    return sql_failed(code) ? code : insert_rows(connection, slot, write);
}

int change_write(Change *self, Transaction *transaction) {
    if (revision_after(self->write).version > FORMAT_MAX_VERSION) {
        return SQLITE_TOOBIG;
    }
    return self->write->config ? create(self, transaction) : append(self, transaction);
}

static int remove_slot(Transaction *transaction, int64_t slot) {
    SqlConnection *connection = transaction->connection;
    int code = SQL_RUN(connection, "DELETE FROM executors WHERE slot = ?", {.number = slot});
    if (sql_failed(code)) {
        return code;
    }
    if (sqlite3_changes(connection->db) != 1) {
        return SQLITE_CORRUPT_INDEX;
    }
    transaction->executors--;
    return SQL_RUN(connection, "DELETE FROM commands WHERE position BETWEEN ? AND ?",
                   {.number = format_position(slot, 0)},
                   {.number = format_position(slot, FORMAT_MAX_VERSION)});
}

int change_remove(Change *self, Transaction *transaction) {
    int64_t slot;
    int code = find_slot(transaction->connection, self->expected, &slot);
    if (code != SQLITE_ROW) {
        return sql_failed(code) ? code : refuse(self, STORE_CONFLICT);
    }
    return remove_slot(transaction, slot);
}

// Removes executors for as long as the query gives a slot and an id.
static int remove_each(Change *change, Transaction *transaction, const char *sql, SqlValue value) {
    SqlConnection *connection = transaction->connection;
    text_clear(&change->removed_ids);
    int code;
    while ((code = sql_run(connection, sql, &value, 1)) == SQLITE_ROW) {
        const char *id = sql_text(connection, 1);
        text_add_bytes(&change->removed_ids, id, strlen(id) + 1);
        code = change->removed_ids.failed ? SQLITE_NOMEM
                                          : remove_slot(transaction, sql_number(connection, 0));
        if (sql_failed(code)) {
            break;
        }
    }
    return code;
}

int change_remove_prefix(Change *self, Transaction *transaction) {
    return remove_each(self, transaction,
                       "SELECT slot, id FROM executors WHERE id >= ?1 AND id < ?1 || x'ff'",
                       (SqlValue){.text = self->prefix});
}

int change_remove_idle(Change *self, Transaction *transaction) {
    int64_t cutoff_millis = transaction->now_millis - self->idle_millis;
    int code = SQL_RUN(transaction->connection,
                       "UPDATE OR FAIL executors SET swept_at = touched_at "
                       "WHERE swept_at <= ?1 AND touched_at > ?1",
                       {.number = cutoff_millis});
    return sql_failed(code) ? code
                            : remove_each(self, transaction,
                                          "SELECT slot, id FROM executors WHERE swept_at <= ?",
                                          (SqlValue){.number = cutoff_millis});
}

int change_touch(Change *self, Transaction *transaction) {
    int code = SQLITE_OK;
    for (size_t i = 0; i < self->touched.count && !sql_failed(code); i++) {
        code = SQL_RUN(transaction->connection, "UPDATE executors SET touched_at = ? WHERE id = ?",
                       {.number = transaction->now_millis}, {.text = self->touched.ids[i]});
    }
    return code;
}
