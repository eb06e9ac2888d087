#include "server/store/sqlite/changes.h"

#include "core/base/minmax.h"
#include "server/store/sqlite/format.h"

enum { EXECUTORS_PER_FOLD = 128 }; // a few milliseconds, for which other changes wait

static int refuse(Change *change, StoreStatus status) {
    change->status = status;
    return SQLITE_OK;
}

// Gives SQLITE_ROW, and the record, if the executor with its arrears is as expected.
static int find(Transaction *transaction, Revision expected) {
    Record *record = &transaction->record;
    int code = record_find(record, expected);
    if (code != SQLITE_ROW) {
        return code;
    }
    const Arrears *arrears = backlog_beyond(transaction->backlog, record->revision);
    Revision reached = arrears ? arrears->reached : record->revision;
    return reached.version == expected.version ? SQLITE_ROW : SQLITE_DONE;
}

static int add_rows(Record *record, const StoreWrite *write) {
    int code = SQLITE_OK;
    for (size_t i = 0; i < write->row_count && !sql_failed(code); i++) {
        code = record_add_row(record, &write->rows[i]);
    }
    return code;
}

// This uses up the arrears' rows.
static int add_arrears(Record *record, Arrears *arrears) {
    int code = arrears->after_version <= record->revision.version ? SQLITE_OK : SQLITE_CORRUPT;
    StoredRow row;
    for (char *text = arrears->rows.items; !sql_failed(code) && format_take_row(&text, &row);) {
        code = row.version > record->revision.version ? record_add_row(record, &row) : code;
    }
    return code;
}

static int create(Change *change, Transaction *transaction) {
    const StoreWrite *write = change->write;
    Record *record = &transaction->record;
    int code = SQL_RUN(transaction->connection, "SELECT 1 FROM executors WHERE id = ?",
                       {.text = write->expected.id});
    if (code != SQLITE_DONE) {
        return sql_failed(code) ? code : refuse(change, STORE_CONFLICT);
    }
    if (transaction->executors >= write->max_executors) {
        return refuse(change, STORE_FULL);
    }
    transaction->executors++;
    code = record_start(record, write->expected);
    code = sql_failed(code) ? code : add_rows(record, write);
    return sql_failed(code) ? code : record_insert(record, write, transaction->now_millis);
}

static int append_to_record(Transaction *transaction, const StoreWrite *write) {
    Record *record = &transaction->record;
    Arrears *arrears = backlog_beyond(transaction->backlog, record->revision);
    int code = arrears ? add_arrears(record, arrears) : SQLITE_OK;
    backlog_drop(transaction->backlog, arrears);
    code = sql_failed(code) ? code : add_rows(record, write);
    return sql_failed(code) ? code : record_update(record, write->summary, transaction->now_millis);
}

static int append_to_backlog(Transaction *transaction, const StoreWrite *write) {
    Allocator allocator = allocator_system();
    Buffer rows = {.allocator = &allocator};
    format_add_row(&rows, write->rows);
    Append append = {
        .reached = {write->expected.id, write->expected.incarnation, write->rows->version},
        .after_version = write->expected.version,
        .touched_at_millis = transaction->now_millis,
        .summary = write->summary,
        .rows = buffer_string(&rows),
    };
    int code = append.rows ? backlog_append(transaction->backlog, transaction->connection, &append)
                           : SQLITE_NOMEM;
    buffer_free(&rows);
    return code;
}

static bool suits_backlog(const StoreWrite *write) {
    return write->row_count == 1 &&
           strnlen(write->rows->commands, FORMAT_TAIL_BYTES) < FORMAT_TAIL_BYTES;
}

static int append(Change *change, Transaction *transaction) {
    const StoreWrite *write = change->write;
    bool is_deferred =
        suits_backlog(write) && !backlog_is_due(transaction->backlog, transaction->now_millis);
    const Arrears *arrears = backlog_find(transaction->backlog, write->expected);
    bool needs_no_record = is_deferred && arrears && arrears->is_current &&
                           arrears->reached.version == write->expected.version;
    int code = needs_no_record ? SQLITE_ROW : find(transaction, write->expected);
    if (code != SQLITE_ROW) {
        return sql_failed(code) ? code : refuse(change, STORE_CONFLICT);
    }
    return (is_deferred ? append_to_backlog : append_to_record)(transaction, write);
}

int change_write(Change *self, Transaction *transaction) {
    const StoreWrite *write = self->write;
    if (write->row_count > 0 && write->rows[write->row_count - 1].version > FORMAT_MAX_VERSION) {
        return SQLITE_TOOBIG;
    }
    return (write->config ? create : append)(self, transaction);
}

static int settle(Transaction *transaction, Arrears *arrears) {
    Record *record = &transaction->record;
    int code = record_find(record, arrears->reached);
    if (code == SQLITE_ROW && record->revision.version < arrears->reached.version) {
        code = add_arrears(record, arrears);
        code = sql_failed(code)
                   ? code
                   : record_update(record, arrears->summary, arrears->touched_at_millis);
    }
    backlog_drop(transaction->backlog, arrears);
    return code;
}

int change_fold(Change *self, Transaction *transaction) {
    (void)self;
    Backlog *backlog = transaction->backlog;
    int code = SQLITE_OK;
    for (int i = 0; i < EXECUTORS_PER_FOLD && backlog_first(backlog) && !sql_failed(code); i++) {
        code = settle(transaction, backlog_first(backlog));
    }
    bool is_done = !sql_failed(code) && !backlog_first(backlog);
    return is_done ? backlog_truncate(backlog, transaction->connection) : code;
}

static int remove_executor(Transaction *transaction, int64_t slot, Revision any) {
    backlog_drop(transaction->backlog, backlog_find(transaction->backlog, any));
    transaction->executors--;
    return record_remove(transaction->connection, slot);
}

int change_remove(Change *self, Transaction *transaction) {
    int code = find(transaction, self->expected);
    if (code != SQLITE_ROW) {
        return sql_failed(code) ? code : refuse(self, STORE_CONFLICT);
    }
    return remove_executor(transaction, transaction->record.slot, self->expected);
}

#define SELECT_CANDIDATES "SELECT slot, id, incarnation, touched_at FROM executors "
enum { SLOT, ID, INCARNATION, TOUCHED_AT };

static Revision candidate(SqlConnection *connection) {
    return (Revision){sql_text(connection, ID), .incarnation = sql_number(connection, INCARNATION)};
}

static int remove_candidate(Change *change, Transaction *transaction) {
    SqlConnection *connection = transaction->connection;
    Revision found = candidate(connection);
    buffer_add_bytes(&change->removed_ids, found.id, strlen(found.id) + 1);
    return change->removed_ids.failed
               ? SQLITE_NOMEM
               : remove_executor(transaction, sql_number(connection, SLOT), found);
}

static int64_t cutoff_millis(const Change *change, const Transaction *transaction) {
    return transaction->now_millis - change->idle_millis;
}

static int remove_if_idle(Change *change, Transaction *transaction) {
    SqlConnection *connection = transaction->connection;
    const Arrears *arrears = backlog_find(transaction->backlog, candidate(connection));
    int64_t touched_at_millis = sql_number(connection, TOUCHED_AT);
    if (arrears) {
        touched_at_millis = max_of(touched_at_millis, arrears->touched_at_millis);
    }
    if (touched_at_millis <= cutoff_millis(change, transaction)) {
        return remove_candidate(change, transaction);
    }
    int code = SQL_RUN(connection, "UPDATE executors SET swept_at = ? WHERE slot = ?",
                       {.number = touched_at_millis}, {.number = sql_number(connection, SLOT)});
    return sql_failed(code) || sqlite3_changes(connection->db) == 1 ? code : SQLITE_CORRUPT_INDEX;
}

// Runs the query until it finds nobody, so `judge` must make each candidate drop out of it.
static int judge_each(Change *change, Transaction *transaction, const char *sql, SqlValue value,
                      int (*judge)(Change *, Transaction *)) {
    buffer_free(&change->removed_ids);
    int code;
    while ((code = sql_run(transaction->connection, sql, &value, 1)) == SQLITE_ROW) {
        code = judge(change, transaction);
        if (sql_failed(code)) {
            break;
        }
    }
    return code;
}

int change_remove_prefix(Change *self, Transaction *transaction) {
    return judge_each(self, transaction, SELECT_CANDIDATES "WHERE id >= ?1 AND id < ?1 || x'ff'",
                      (SqlValue){.text = self->prefix}, remove_candidate);
}

int change_remove_idle(Change *self, Transaction *transaction) {
    return judge_each(self, transaction, SELECT_CANDIDATES "WHERE swept_at <= ?",
                      (SqlValue){.number = cutoff_millis(self, transaction)}, remove_if_idle);
}

int change_touch(Change *self, Transaction *transaction) {
    int code = SQLITE_OK;
    for (size_t i = 0; i < self->touched.count && !sql_failed(code); i++) {
        code = SQL_RUN(transaction->connection, "UPDATE executors SET touched_at = ? WHERE id = ?",
                       {.number = transaction->now_millis}, {.text = self->touched.ids[i]});
    }
    return code;
}
