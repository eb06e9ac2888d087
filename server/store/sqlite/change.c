#include "server/store/sqlite/change.h"

#include <assert.h>

#include "core/base/minmax.h"
#include "server/store/sqlite/format.h"

enum { CHECKPOINT_STEP_EXECUTORS = 128 }; // other changes wait a few ms for one step
enum { SWEEP_STEP_SLOTS = 1024, SWEEP_STEP_CHUNKS = 16 }; // one step fits in a small log

static int refuse(Change *change, StoreStatus status) {
    change->status = status;
    return SQLITE_OK;
}

// Loads the record. Returns SQLITE_ROW if the executor, with its pending appends, is as expected.
static int find(Transaction *transaction, Revision expected) {
    Record *record = &transaction->record;
    int code = record_find(record, expected);
    if (code != SQLITE_ROW) {
        return code;
    }
    const PendingEntry *entry = pending_find_newer(transaction->pending, record->revision);
    Revision reached = entry ? entry->reached : record->revision;
    return reached.version == expected.version ? SQLITE_ROW : SQLITE_DONE;
}

static int add_rows(Record *record, const StoreWrite *write) {
    int code = SQLITE_OK;
    for (size_t i = 0; i < write->row_count && !sql_failed(code); i++) {
        code = record_add_row(record, &write->rows[i]);
    }
    return code;
}

// Parsing overwrites the entry's rows, so the caller must remove the entry afterwards.
static int add_pending_rows(Record *record, PendingEntry *entry) {
    if (entry->after_version > record->revision.version) {
        return SQLITE_CORRUPT;
    }
    int code = SQLITE_OK;
    StoredRow row;
    for (char *text = entry->rows.items; !sql_failed(code) && format_take_row(&text, &row);) {
        if (row.version > record->revision.version) {
            code = record_add_row(record, &row);
        }
    }
    return code;
}

static int create(Change *change, Transaction *transaction) {
    const StoreWrite *write = change->write;
    Record *record = &transaction->record;
    int code = SQL_RUN(transaction->connection, "SELECT 1 FROM executors WHERE id = ?",
                       {.text = write->expected.id});
    if (sql_failed(code)) {
        return code;
    }
    if (code == SQLITE_ROW) {
        return refuse(change, STORE_CONFLICT);
    }
    if (transaction->executors >= write->max_executors) {
        return refuse(change, STORE_FULL);
    }
    transaction->executors++;
    code = record_start(record, write->expected);
    if (sql_failed(code)) {
        return code;
    }
    code = add_rows(record, write);
    if (sql_failed(code)) {
        return code;
    }
    return record_insert(record, write, transaction->now_millis);
}

static int append_to_record(Transaction *transaction, const StoreWrite *write) {
    Record *record = &transaction->record;
    PendingEntry *entry = pending_find_newer(transaction->pending, record->revision);
    int code = entry ? add_pending_rows(record, entry) : SQLITE_OK;
    pending_remove(transaction->pending, entry);
    if (sql_failed(code)) {
        return code;
    }
    code = add_rows(record, write);
    if (sql_failed(code)) {
        return code;
    }
    return record_update(record, write->summary, transaction->now_millis);
}

static int append_to_pending(Transaction *transaction, const StoreWrite *write) {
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
    int code = append.rows ? pending_append(transaction->pending, transaction->connection, &append)
                           : SQLITE_NOMEM;
    buffer_free(&rows);
    return code;
}

static bool is_small_append(const StoreWrite *write) {
    return write->row_count == 1 &&
           strnlen(write->rows->commands, FORMAT_TAIL_BYTES) < FORMAT_TAIL_BYTES;
}

static int append(Change *change, Transaction *transaction) {
    const StoreWrite *write = change->write;
    bool is_deferred = is_small_append(write) &&
                       !pending_needs_checkpoint(transaction->pending, transaction->now_millis);
    const PendingEntry *entry = pending_find(transaction->pending, write->expected);
    bool needs_no_record = is_deferred && entry && entry->is_current &&
                           entry->reached.version == write->expected.version;
    int code = needs_no_record ? SQLITE_ROW : find(transaction, write->expected);
    if (sql_failed(code)) {
        return code;
    }
    if (code != SQLITE_ROW) {
        return refuse(change, STORE_CONFLICT);
    }
    if (is_deferred) {
        return append_to_pending(transaction, write);
    }
    return append_to_record(transaction, write);
}

int change_write(Change *self, Transaction *transaction) {
    assert(self->write->config || self->write->row_count > 0);
    const StoreWrite *write = self->write;
    if (write->row_count > 0 && write->rows[write->row_count - 1].version > FORMAT_MAX_VERSION) {
        return SQLITE_TOOBIG;
    }
    if (write->config) {
        return create(self, transaction);
    }
    return append(self, transaction);
}

static int move_to_record(Record *record, PendingEntry *entry) {
    int code = record_find(record, entry->reached);
    if (code != SQLITE_ROW || record->revision.version >= entry->reached.version) {
        return code;
    }
    code = add_pending_rows(record, entry);
    if (sql_failed(code)) {
        return code;
    }
    return record_update(record, entry->summary, entry->touched_at_millis);
}

static int move_to_records(Transaction *transaction, size_t most_executors) {
    PendingAppends *pending = transaction->pending;
    for (size_t i = 0; i < most_executors && pending_first(pending); i++) {
        PendingEntry *entry = pending_first(pending);
        int code = move_to_record(&transaction->record, entry);
        pending_remove(pending, entry);
        if (sql_failed(code)) {
            return code;
        }
    }
    if (pending_first(pending)) {
        return SQLITE_OK;
    }
    return pending_truncate(pending, transaction->connection);
}

int change_checkpoint(Change *self, Transaction *transaction) {
    (void)self;
    return move_to_records(transaction, CHECKPOINT_STEP_EXECUTORS);
}

int change_compact(Change *self, Transaction *transaction) {
    (void)self;
    int code = pending_delete_rows(transaction->pending, transaction->connection);
    return sql_failed(code) ? code : move_to_records(transaction, SIZE_MAX);
}

static int remove_executor(Transaction *transaction, int64_t slot, Revision any) {
    pending_remove(transaction->pending, pending_find(transaction->pending, any));
    transaction->executors--;
    int code = record_remove(transaction->connection, slot);
    if (sql_failed(code) || transaction->is_rescue) {
        return code;
    }
    return record_remove_chunks(transaction->connection, slot);
}

int change_remove(Change *self, Transaction *transaction) {
    int code = find(transaction, self->expected);
    if (sql_failed(code)) {
        return code;
    }
    if (code != SQLITE_ROW) {
        return refuse(self, STORE_CONFLICT);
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
    if (change->removed_ids.failed) {
        return SQLITE_NOMEM;
    }
    return remove_executor(transaction, sql_number(connection, SLOT), found);
}

static int64_t cutoff_millis(const Change *change, const Transaction *transaction) {
    return transaction->now_millis - change->idle_millis;
}

static int remove_if_idle(Change *change, Transaction *transaction) {
    SqlConnection *connection = transaction->connection;
    const PendingEntry *entry = pending_find(transaction->pending, candidate(connection));
    int64_t touched_at_millis = sql_number(connection, TOUCHED_AT);
    if (entry) {
        touched_at_millis = max_of(touched_at_millis, entry->touched_at_millis);
    }
    if (touched_at_millis <= cutoff_millis(change, transaction)) {
        return remove_candidate(change, transaction);
    }
    int code = SQL_RUN(connection, "UPDATE executors SET swept_at = ? WHERE slot = ?",
                       {.number = touched_at_millis}, {.number = sql_number(connection, SLOT)});
    if (sql_failed(code)) {
        return code;
    }
    return sqlite3_changes(connection->db) == 1 ? code : SQLITE_CORRUPT_INDEX;
}

// Repeats the query until it finds no row. So `process` must remove each row, or change it so that
// it does not match.
static int process_each(Change *change, Transaction *transaction, const char *sql, SqlValue value,
                        int (*process)(Change *, Transaction *)) {
    buffer_free(&change->removed_ids);
    int code;
    while ((code = sql_run(transaction->connection, sql, &value, 1)) == SQLITE_ROW) {
        code = process(change, transaction);
        if (sql_failed(code)) {
            break;
        }
    }
    return code;
}

int change_remove_prefix(Change *self, Transaction *transaction) {
    return process_each(self, transaction, SELECT_CANDIDATES "WHERE id >= ?1 AND id < ?1 || x'ff'",
                        (SqlValue){.text = self->prefix}, remove_candidate);
}

int change_remove_idle(Change *self, Transaction *transaction) {
    return process_each(self, transaction, SELECT_CANDIDATES "WHERE swept_at <= ?",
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

int change_sweep(Change *self, Transaction *transaction) {
    SqlConnection *connection = transaction->connection;
    for (int i = 0; i < SWEEP_STEP_SLOTS && self->next_slot <= FORMAT_MAX_SLOT; i++) {
        int code = SQL_RUN(connection,
                           "SELECT position >> 32, EXISTS (SELECT 1 FROM executors WHERE slot = "
                           "position >> 32) FROM chunks WHERE position >= ? ORDER BY position",
                           {.number = format_position(self->next_slot, 0)});
        if (code != SQLITE_ROW) {
            self->next_slot = FORMAT_MAX_SLOT + 1;
            return code;
        }
        int64_t slot = sql_number(connection, 0);
        bool has_record = sql_number(connection, 1);
        self->next_slot = slot + has_record;
        if (!has_record) {
            return SQL_RUN(connection,
                           "DELETE FROM chunks WHERE position IN (SELECT position FROM chunks "
                           "WHERE position BETWEEN ? AND ? LIMIT ?)",
                           {.number = format_position(slot, 0)},
                           {.number = format_position(slot, FORMAT_MAX_VERSION)},
                           {.number = SWEEP_STEP_CHUNKS});
        }
    }
    return SQLITE_OK;
}

bool change_is_removal(const Change *change) {
    return change->apply == change_remove || change->apply == change_remove_prefix ||
           change->apply == change_remove_idle;
}
