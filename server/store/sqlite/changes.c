#include "server/store/sqlite/changes.h"

#include "server/store/sqlite/format.h"

static int refuse(Change *change, StoreStatus status) {
    change->status = status;
    return SQLITE_OK;
}

// An executor's last chunk, while rows are added to it.
typedef struct {
    int64_t slot;
    int64_t after_version;
    int64_t checksum;
    Text text;
} Tail;

// Gives SQLITE_ROW if the executor is as expected.
static int find(SqlConnection *connection, Revision expected) {
    return SQL_RUN(connection,
                   "SELECT slot, tail_after_version, tail_checksum, tail FROM executors "
                   "WHERE id = ? AND incarnation = ? AND version = ?",
                   {.text = expected.id}, {.number = expected.incarnation},
                   {.number = expected.version});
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

static void start_chunk(Tail *tail, int64_t after_version) {
    tail->after_version = after_version;
    tail->checksum = format_position(tail->slot, after_version);
    tail->text.length = 0;
}

// After a success the tail's text is a C string.
static int add_rows(SqlConnection *connection, Tail *tail, const StoreWrite *write) {
    int code = SQLITE_OK;
    for (size_t i = 0; i < write->row_count && !sql_failed(code); i++) {
        const StoredRow *row = &write->rows[i];
        size_t length_before = tail->text.length;
        format_add_row(&tail->text, row);
        const char *rows = text_string(&tail->text);
        if (!rows) {
            return SQLITE_NOMEM;
        }
        tail->checksum = format_chunk_checksum(tail->checksum, rows + length_before);
        if (tail->text.length > FORMAT_TAIL_BYTES) {
            code = SQL_RUN(connection, "INSERT INTO chunks VALUES (?, ?, ?, ?)",
                           {.number = format_position(tail->slot, row->version)},
                           {.number = tail->after_version}, {.number = tail->checksum},
                           {.text = rows});
            start_chunk(tail, row->version);
        }
    }
    return text_string(&tail->text) ? code : SQLITE_NOMEM;
}

static int create(Change *change, Transaction *transaction, Tail *tail) {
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
    code = find_free_slot(connection, revision.incarnation, &tail->slot);
    start_chunk(tail, 0);
    code = sql_failed(code) ? code : add_rows(connection, tail, write);
    if (sql_failed(code)) {
        return code;
    }
    transaction->executors++;
    return SQL_RUN(
        connection, "INSERT INTO executors VALUES (?, ?, ?, ?, ?5, ?5, ?, ?, ?, ?, ?, ?, ?, ?)",
        {.number = tail->slot}, {.text = revision.id}, {.number = revision.incarnation},
        {.number = revision.version}, {.number = transaction->now_millis},
        {.number = write->rules_version},
        {.number = format_creation_checksum(tail->slot, write->rules_version, write->config)},
        {.number = format_state_checksum(revision, write->summary)}, {.text = write->config},
        {.text = write->summary}, {.number = tail->after_version}, {.number = tail->checksum},
        {.text = tail->text.bytes});
}

static int append(Change *change, Transaction *transaction, Tail *tail) {
    SqlConnection *connection = transaction->connection;
    const StoreWrite *write = change->write;
    int code = find(connection, write->expected);
    if (code != SQLITE_ROW) {
        return sql_failed(code) ? code : refuse(change, STORE_CONFLICT);
    }
    tail->slot = sql_number(connection, 0);
    tail->after_version = sql_number(connection, 1);
    tail->checksum = sql_number(connection, 2);
    text_add(&tail->text, sql_text(connection, 3));
    code = add_rows(connection, tail, write);
    if (sql_failed(code)) {
        return code;
    }
    Revision revision = revision_after(write);
    return SQL_RUN(
        connection,
        "UPDATE executors SET version = ?, touched_at = ?, state_checksum = ?, "
        "summary = ?, tail_after_version = ?, tail_checksum = ?, tail = ? WHERE slot = ?",
        {.number = revision.version}, {.number = transaction->now_millis},
        {.number = format_state_checksum(revision, write->summary)}, {.text = write->summary},
        {.number = tail->after_version}, {.number = tail->checksum}, {.text = tail->text.bytes},
        {.number = tail->slot});
}

int change_write(Change *self, Transaction *transaction) {
    if (revision_after(self->write).version > FORMAT_MAX_VERSION) {
        return SQLITE_TOOBIG;
    }
    Allocator allocator = system_allocator();
    Tail tail = {.text = {.allocator = &allocator}};
    int code = (self->write->config ? create : append)(self, transaction, &tail);
    text_clear(&tail.text);
    return code;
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
    return SQL_RUN(connection, "DELETE FROM chunks WHERE position BETWEEN ? AND ?",
                   {.number = format_position(slot, 0)},
                   {.number = format_position(slot, FORMAT_MAX_VERSION)});
}

int change_remove(Change *self, Transaction *transaction) {
    int code = find(transaction->connection, self->expected);
    if (code != SQLITE_ROW) {
        return sql_failed(code) ? code : refuse(self, STORE_CONFLICT);
    }
    return remove_slot(transaction, sql_number(transaction->connection, 0));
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
