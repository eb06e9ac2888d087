#include "server/store/sqlite/file_writer.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "api/base/clock.h"
#include "server/log.h"
#include "server/store/sqlite/format.h"

enum { WAL_CHECKPOINT_PAGES = 4000, MESSAGE_SIZE = 256 };

static const int64_t CHECKPOINT_RETRY_MICROS = 10 * MICROS_PER_SECOND;
static const int64_t SWEEP_MICROS = 250 * MICROS_PER_MILLI; // in each probe

// A blank file is not in WAL mode, and nor is a copy made by VACUUM INTO. With the journal off, the
// switch writes one page and leaves no file to recover.
static int start_log(SqlConnection *connection, bool is_blank) {
    char script[MESSAGE_SIZE];
    snprintf(script, sizeof script, "PRAGMA page_size = %d; PRAGMA journal_mode = OFF",
             FORMAT_PAGE_BYTES);
    int code = is_blank ? sql_script(connection, script) : SQLITE_OK;
    if (sql_failed(code)) {
        return code;
    }
    return sql_script(connection, "PRAGMA journal_mode = WAL");
}

static int upgrade(SqlConnection *connection, int format_version) {
    char *statements = format_statements(format_version, FORMAT_VERSION);
    char *script = sqlite3_mprintf("BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d;"
                                   "%s COMMIT",
                                   FORMAT_APPLICATION_ID, FORMAT_VERSION, statements);
    int code = statements && script ? sql_script(connection, script) : SQLITE_NOMEM;
    sqlite3_free(script);
    sqlite3_free(statements);
    return code;
}

static int set_up(FileWriter *writer, int format_version) {
    SqlConnection *connection = &writer->connection;
    int code = sql_script(connection, "PRAGMA synchronous = FULL; PRAGMA cache_size = -2048;"
                                      "PRAGMA temp_store = MEMORY; PRAGMA secure_delete = OFF;"
                                      "PRAGMA journal_size_limit = 16777216");
    if (!sql_failed(code)) {
        code = start_log(connection, format_version == 0);
    }
    if (!sql_failed(code) && format_version < FORMAT_VERSION) {
        code = upgrade(connection, format_version);
    }
    if (!sql_failed(code)) {
        code = sql_run(connection,
                       "SELECT count(*), (SELECT * FROM pragma_page_size) FROM executors", NULL, 0);
    }
    if (code == SQLITE_ROW) {
        writer->executors = sql_number(connection, 0);
        writer->page_bytes = sql_number(connection, 1);
    }
    sql_end(connection);
    sqlite3_wal_autocheckpoint(connection->db, WAL_CHECKPOINT_PAGES);
    return code;
}

// From here to `file_writer_open`, the caller holds the mutex.

// SQLite reports a quota or a limit on file size as a plain write error.
static bool means_no_space(int code) {
    return code == SQLITE_FULL ||
           (code == SQLITE_IOERR_WRITE && (errno == EDQUOT || errno == EFBIG));
}

static void fail_store(FileWriter *writer, int code) {
    writer->is_out_of_space = means_no_space(code);
    char reason[MESSAGE_SIZE];
    snprintf(reason, sizeof reason, "%s (SQLite code %d)", sqlite3_errstr(code), code);
    health_fail(writer->health, reason);
}

static void report(FileWriter *writer, int code) {
    int primary = sql_primary_code(code);
    if (primary == SQLITE_CORRUPT || primary == SQLITE_CONSTRAINT || primary == SQLITE_TOOBIG ||
        primary == SQLITE_NOMEM) {
        health_log_error(writer->health, sqlite3_errstr(code));
    } else {
        fail_store(writer, code);
    }
}

static int wal_checkpoint(FileWriter *writer, int mode) {
    return sqlite3_wal_checkpoint_v2(writer->connection.db, NULL, mode, NULL, NULL);
}

// Commits one page, and changes nothing.
static int rewrite_header(SqlConnection *connection) {
    char pragma[MESSAGE_SIZE];
    snprintf(pragma, sizeof pragma, "PRAGMA user_version = %d", FORMAT_VERSION);
    return sql_script(connection, pragma);
}

// Reserves the file's space for the open transaction. `bytes` becomes the size that is reserved.
static int reserve_space(FileWriter *writer, int64_t *bytes) {
    int code = sql_run(&writer->connection, "PRAGMA page_count", NULL, 0);
    if (code != SQLITE_ROW) {
        return code;
    }
    *bytes = sql_number(&writer->connection, 0) * writer->page_bytes;
    bool has_room = *bytes <= writer->reserved_bytes ||
                    data_file_reserve(writer->file, writer->reserved_bytes, *bytes);
    return has_room ? SQLITE_OK : SQLITE_FULL;
}

// Writes some pages where the next commit will go, and rolls them back. Returns whether all fit, in
// the log and in the file.
static bool write_test_pages(FileWriter *writer) {
    SqlConnection *connection = &writer->connection;
    int code =
        sql_script(connection, "BEGIN IMMEDIATE; CREATE TABLE ballast AS SELECT zeroblob(65536)");
    if (!sql_failed(code)) {
        code = sqlite3_db_cacheflush(connection->db);
    }
    int64_t bytes;
    if (!sql_failed(code)) {
        code = reserve_space(writer, &bytes);
    }
    sql_end(connection);
    return !sql_failed(code);
}

// A commit can fail after its last write, for example in the sync. It is then complete in the log.
// SQLite ignores it now, but would recover it after a crash. So this overwrites it with another
// commit. Syncing is off for that commit, so that it is written even if the disk cannot sync.
static bool erase_failed_commit(FileWriter *writer) {
    SqlConnection *connection = &writer->connection;
    sqlite3_wal_autocheckpoint(connection->db, 0);
    int code = sql_script(connection, "PRAGMA synchronous = OFF");
    if (!sql_failed(code)) {
        code = rewrite_header(connection);
    }
    sqlite3_wal_autocheckpoint(connection->db, WAL_CHECKPOINT_PAGES);
    writer->log_is_suspect = true;
    return !sql_failed(code);
}

// Empties a suspect log. No commit may be added to one, because recovery stops at the first page
// that is missing.
static int reset_suspect_log(FileWriter *writer) {
    if (!writer->log_is_suspect) {
        return SQLITE_OK;
    }
    int code = sql_script(&writer->connection, "PRAGMA synchronous = FULL");
    if (sql_failed(code)) {
        return code;
    }
    code = wal_checkpoint(writer, SQLITE_CHECKPOINT_TRUNCATE);
    writer->log_is_suspect = sql_failed(code);
    return code;
}

static StoreStatus commit(FileWriter *writer, bool needs_space) {
    int64_t reserved_bytes = writer->reserved_bytes;
    int code = needs_space ? reserve_space(writer, &reserved_bytes) : SQLITE_OK;
    if (sql_failed(code)) {
        report(writer, code);
        return STORE_FAILED;
    }
    code = sql_run(&writer->connection, "COMMIT", NULL, 0);
    sql_end(&writer->connection);
    if (!sql_failed(code)) {
        writer->reserved_bytes = reserved_bytes;
        return STORE_OK;
    }
    report(writer, code);
    if (code == SQLITE_FULL || code == SQLITE_IOERR_WRITE) {
        // The log is reused, so old bytes could happen to complete a page that is half written.
        write_test_pages(writer);
        return STORE_FAILED;
    }
    bool is_erased = erase_failed_commit(writer);
    is_erased |= !sql_failed(reset_suspect_log(writer));
    return is_erased ? STORE_FAILED : STORE_UNKNOWN;
}

// A refusal may depend on an earlier change in the batch, so refused changes fail too.
static void fail_all(struct Changes *batch, StoreStatus status) {
    for (Change *change = STAILQ_FIRST(batch); change; change = STAILQ_NEXT(change, link)) {
        change->status = change->status == STORE_OK ? status : STORE_FAILED;
    }
}

// Applies the changes that have not failed yet, up to the first that does.
static bool apply_all(FileWriter *writer, struct Changes *batch, Transaction *transaction) {
    for (Change *change = STAILQ_FIRST(batch); change; change = STAILQ_NEXT(change, link)) {
        if (change->status == STORE_FAILED) {
            continue;
        }
        change->status = STORE_OK;
        int code = change->apply(change, transaction);
        if (sql_failed(code)) {
            change->status = STORE_FAILED;
            report(writer, code);
            return false;
        }
    }
    return true;
}

static int64_t wall_clock_millis(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// The wall time at start plus monotonic time, so that setting the wall clock expires no executor.
static int64_t now_millis(const FileWriter *writer) {
    return writer->clock_origin_millis + monotonic_micros() / MICROS_PER_MILLI;
}

static int begin_transaction(FileWriter *writer) {
    int code = reset_suspect_log(writer);
    if (sql_failed(code)) {
        return code;
    }
    code = sql_run(&writer->connection, "BEGIN IMMEDIATE", NULL, 0);
    if (sql_failed(code)) {
        return code;
    }
    return pending_catch_up(&writer->pending, &writer->connection);
}

static void log_misplaced(const DataFile *file) {
    if (data_file_is_in_place(file)) {
        log_error("%s was deleted, renamed or replaced. Changes are refused until the server is "
                  "restarted",
                  file->log_path);
    } else {
        log_error(
            "%s was deleted, renamed or replaced. Changes are refused until it is moved back. "
            "If it is gone, copy /proc/%d/fd/%d before you stop the server",
            file->path, (int)getpid(), file->descriptor);
    }
}

// The next start would not find what is written to a file that has left its path. The log is
// emptied, so that the open file is whole without it, and no other file at that path takes it in.
static bool check_in_place(FileWriter *writer) {
    bool was_misplaced = writer->is_misplaced;
    writer->is_misplaced =
        !data_file_is_in_place(writer->file) || !data_file_log_is_in_place(writer->file);
    if (writer->is_misplaced && !was_misplaced) {
        int code = wal_checkpoint(writer, SQLITE_CHECKPOINT_TRUNCATE);
        log_misplaced(writer->file);
        if (sql_failed(code)) {
            log_error("the newest changes are only in the -wal file: %s", sqlite3_errstr(code));
        }
        writer->is_out_of_space = false;
        health_fail(writer->health, "the data file is not in its place");
    }
    return !writer->is_misplaced;
}

// An error here would stop every change, so it marks the store as failed.
static bool begin(FileWriter *writer) {
    if (!check_in_place(writer)) {
        return false;
    }
    int code = begin_transaction(writer);
    if (sql_failed(code)) {
        fail_store(writer, code);
    }
    return !sql_failed(code);
}

// Returns false if one change failed, and the batch must be tried again without it.
static bool try_batch(FileWriter *writer, struct Changes *batch, Transaction *transaction) {
    int64_t changes_before = sqlite3_total_changes64(writer->connection.db);
    if (!begin(writer)) {
        fail_all(batch, STORE_FAILED);
        return true;
    }
    if (!apply_all(writer, batch, transaction)) {
        pending_reset(&writer->pending);
        return false;
    }
    bool has_written = sqlite3_total_changes64(writer->connection.db) != changes_before;
    StoreStatus status = commit(writer, has_written && !transaction->is_rescue);
    if (status == STORE_OK) {
        writer->executors = transaction->executors;
        *writer->commits += has_written;
    } else {
        pending_reset(&writer->pending);
        fail_all(batch, status);
    }
    return true;
}

// A change that fails, as on a damaged page, is left out and the others start again. That is rare,
// so it costs less than a savepoint for each change.
static void commit_batch(FileWriter *writer, struct Changes *batch, bool is_rescue) {
    SqlConnection *connection = &writer->connection;
    Allocator allocator = allocator_system();
    for (bool is_over = false; !is_over;) {
        Transaction transaction = {.connection = connection,
                                   .pending = &writer->pending,
                                   .now_millis = now_millis(writer),
                                   .executors = writer->executors,
                                   .is_rescue = is_rescue,
                                   .record = {connection, .tail.allocator = &allocator}};
        is_over = try_batch(writer, batch, &transaction);
        sql_end(connection);
        buffer_free(&transaction.record.tail);
    }
}

static bool commit_alone(FileWriter *writer, Change *change, bool is_rescue) {
    struct Changes batch = STAILQ_HEAD_INITIALIZER(batch);
    STAILQ_INSERT_TAIL(&batch, change, link);
    change->status = STORE_OK;
    commit_batch(writer, &batch, is_rescue);
    return change->status == STORE_OK;
}

// On a full disk, commits one change that frees space, at the start of the log.
static bool commit_rescue(FileWriter *writer, Change *change) {
    wal_checkpoint(writer, SQLITE_CHECKPOINT_RESTART); // if this fails, the change may still fit
    return commit_alone(writer, change, true);
}

static void rescue_removals(FileWriter *writer, struct Changes *batch) {
    struct Changes failed = STAILQ_HEAD_INITIALIZER(failed);
    STAILQ_CONCAT(&failed, batch);
    for (Change *change; (change = STAILQ_FIRST(&failed));) {
        STAILQ_REMOVE_HEAD(&failed, link);
        if (change->status == STORE_FAILED && change_is_removal(change) &&
            commit_rescue(writer, change)) {
            writer->sweep_slot = 0;
        }
        STAILQ_INSERT_TAIL(batch, change, link);
    }
}

// Frees the chunks that rescued removals have left, in this run or an earlier one. Returns false if
// the next probe should go on.
static bool sweep(FileWriter *writer) {
    int64_t deadline_micros = monotonic_micros() + SWEEP_MICROS;
    while (writer->sweep_slot <= FORMAT_MAX_SLOT) {
        Change step = {.apply = change_sweep, .next_slot = writer->sweep_slot};
        if (!commit_rescue(writer, &step)) {
            return true; // other changes may work all the same
        }
        writer->sweep_slot = step.next_slot;
        if (monotonic_micros() > deadline_micros) {
            return false;
        }
    }
    return true;
}

// Each step has its own transaction, so that on a nearly full disk no other change fails with it.
static bool checkpoint_step(FileWriter *writer) {
    return commit_alone(writer, &(Change){.apply = change_checkpoint}, false);
}

// While a checkpoint is due, appends go directly to their records. So a retry can wait.
static void checkpoint_if_due(FileWriter *writer) {
    if (!pending_needs_checkpoint(&writer->pending, now_millis(writer)) ||
        monotonic_micros() < writer->next_checkpoint_micros) {
        return;
    }
    if (!checkpoint_step(writer)) {
        writer->next_checkpoint_micros = monotonic_micros() + CHECKPOINT_RETRY_MICROS;
    }
}

// Frees what deleted executors still hold. Returns false if the next probe should go on.
static bool free_space(FileWriter *writer) {
    if (!sweep(writer)) {
        return false;
    }
    wal_checkpoint(writer, SQLITE_CHECKPOINT_RESTART);
    commit_alone(writer, &(Change){.apply = change_compact}, false);
    return true;
}

static bool works_again(FileWriter *writer) {
    if (writer->is_out_of_space && !free_space(writer)) {
        return false;
    }
    // A restart reuses the log's space. A running backup prevents it, which is not an error.
    int code = wal_checkpoint(writer, SQLITE_CHECKPOINT_RESTART);
    if (sql_failed(code) && sql_primary_code(code) != SQLITE_BUSY) {
        return false;
    }
    // The header alone is not enough of a test: one page may fit where no real change does.
    if (!write_test_pages(writer)) {
        return false;
    }
    return !sql_failed(rewrite_header(&writer->connection));
}

int file_writer_open(FileWriter *writer, DataFile *file, Health *health,
                     atomic_uint_fast64_t *commits) {
    *writer = (FileWriter){.file = file,
                           .health = health,
                           .commits = commits,
                           .reserved_bytes = file->identity.st_size};
    writer->clock_origin_millis = wall_clock_millis() - monotonic_micros() / MICROS_PER_MILLI;
    pthread_mutex_init(&writer->mutex, NULL);
    int code = sql_open(&writer->connection, file->path, SQLITE_OPEN_READWRITE);
    if (sql_failed(code)) {
        return code;
    }
    code = set_up(writer, file->format_version);
    if (sql_failed(code)) {
        return code;
    }
    data_file_note_log(file);
    // A killed server can leave a commit that it never synced, which readers are about to see.
    code = wal_checkpoint(writer, SQLITE_CHECKPOINT_PASSIVE);
    if (sql_failed(code)) {
        fail_store(writer, code);
    }
    return SQLITE_OK;
}

void file_writer_close(FileWriter *writer) {
    pending_reset(&writer->pending);
    sql_close(&writer->connection);
    pthread_mutex_destroy(&writer->mutex);
}

void file_writer_commit(FileWriter *writer, struct Changes *batch) {
    pthread_mutex_lock(&writer->mutex);
    commit_batch(writer, batch, false);
    if (writer->is_out_of_space) {
        rescue_removals(writer, batch);
    }
    pthread_mutex_unlock(&writer->mutex);
}

void file_writer_checkpoint_if_due(FileWriter *writer) {
    pthread_mutex_lock(&writer->mutex);
    checkpoint_if_due(writer);
    pthread_mutex_unlock(&writer->mutex);
}

void file_writer_checkpoint_all(FileWriter *writer) {
    pthread_mutex_lock(&writer->mutex);
    while (checkpoint_step(writer) && pending_first(&writer->pending)) {
    }
    pthread_mutex_unlock(&writer->mutex);
}

// `begin` loads the pending appends, which are not in memory after a crash or a rollback.
void file_writer_probe(FileWriter *writer) {
    pthread_mutex_lock(&writer->mutex);
    bool can_begin = begin(writer);
    sql_end(&writer->connection);
    if (!writer->health->has_failed) {
        checkpoint_if_due(writer);
    } else if (can_begin && works_again(writer)) {
        writer->is_out_of_space = false;
        health_recover(writer->health);
    }
    pthread_mutex_unlock(&writer->mutex);
}
