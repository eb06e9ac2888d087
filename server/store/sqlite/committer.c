#include "server/store/sqlite/committer.h"

#include <errno.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>

#include "server/store/sqlite/format.h"

enum { CHECKPOINT_PAGES = 4000, MESSAGE_SIZE = 256 };

static int create_tables(SqlConnection *connection) {
    // With the journal off, the switch to WAL writes one page and leaves no file to recover.
    char *script = sqlite3_mprintf(
        "PRAGMA page_size = %d; PRAGMA journal_mode = OFF; PRAGMA journal_mode = WAL;"
        "BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d; %s COMMIT;"
        "PRAGMA wal_checkpoint",
        FORMAT_PAGE_BYTES, FORMAT_APPLICATION_ID, FORMAT_VERSION, FORMAT_TABLES);
    int code = script ? sql_script(connection, script) : SQLITE_NOMEM;
    sqlite3_free(script);
    return code;
}

static int set_up(Committer *committer, bool is_blank) {
    SqlConnection *connection = &committer->connection;
    int code = sql_script(connection, "PRAGMA synchronous = FULL; PRAGMA cache_size = -4096;"
                                      "PRAGMA temp_store = MEMORY; PRAGMA secure_delete = OFF;"
                                      "PRAGMA journal_size_limit = 16777216");
    if (!sql_failed(code)) {
        // A copy made by VACUUM INTO is not in WAL mode.
        code = is_blank ? create_tables(connection)
                        : sql_script(connection, "PRAGMA journal_mode = WAL");
    }
    if (!sql_failed(code)) {
        code = sql_run(connection, "SELECT count(*) FROM executors", NULL, 0);
    }
    if (code == SQLITE_ROW) {
        committer->executors = sql_number(connection, 0);
    }
    sql_end(connection);
    sqlite3_wal_autocheckpoint(connection->db, CHECKPOINT_PAGES);
    return code;
}

// From here to `commit_waiting`, the caller holds connection_mutex.

static void report(Committer *committer, int code) {
    int primary = sql_primary_code(code);
    if (primary == SQLITE_CORRUPT || primary == SQLITE_CONSTRAINT || primary == SQLITE_TOOBIG ||
        primary == SQLITE_NOMEM) {
        health_complain(committer->health, sqlite3_errstr(code));
        return;
    }
    char reason[MESSAGE_SIZE];
    snprintf(reason, sizeof reason, "%s (SQLite code %d)", sqlite3_errstr(code), code);
    health_fail(committer->health, reason);
}

static int checkpoint(Committer *committer, int mode) {
    return sqlite3_wal_checkpoint_v2(committer->connection.db, NULL, mode, NULL, NULL);
}

// Commits one page, and changes nothing.
static int rewrite_header(SqlConnection *connection) {
    char pragma[MESSAGE_SIZE];
    snprintf(pragma, sizeof pragma, "PRAGMA user_version = %d", FORMAT_VERSION);
    return sql_script(connection, pragma);
}

// A commit that fails after its last write, as when the sync fails, is whole in the log: SQLite
// ignores it now, but would recover it after a crash. Another commit in its place breaks it up.
// That one must get as far as writing on a disk that cannot sync.
static bool erase_failed_commit(Committer *committer) {
    SqlConnection *connection = &committer->connection;
    sqlite3_wal_autocheckpoint(connection->db, 0);
    bool is_overwritten = !sql_failed(sql_script(connection, "PRAGMA synchronous = OFF")) &&
                          !sql_failed(rewrite_header(connection));
    sqlite3_wal_autocheckpoint(connection->db, CHECKPOINT_PAGES);
    committer->log_is_suspect = true;
    return is_overwritten;
}

// Nothing may be built on a suspect log, since recovery stops at the first page that is missing.
static int restore_trust(Committer *committer) {
    if (!committer->log_is_suspect) {
        return SQLITE_OK;
    }
    int code = sql_script(&committer->connection, "PRAGMA synchronous = FULL");
    code = sql_failed(code) ? code : checkpoint(committer, SQLITE_CHECKPOINT_TRUNCATE);
    committer->log_is_suspect = sql_failed(code);
    return code;
}

static StoreStatus commit(Committer *committer) {
    int code = sql_run(&committer->connection, "COMMIT", NULL, 0);
    sql_end(&committer->connection);
    if (!sql_failed(code)) {
        return STORE_OK;
    }
    report(committer, code);
    if (code == SQLITE_FULL || code == SQLITE_IOERR_WRITE) {
        return STORE_FAILED;
    }
    bool is_erased = erase_failed_commit(committer);
    is_erased |= !sql_failed(restore_trust(committer));
    return is_erased ? STORE_FAILED : STORE_UNKNOWN;
}

// A refusal may rest on an earlier change of the batch, so it falls with the batch.
static void fail_all(struct Changes *batch, StoreStatus status) {
    for (Change *change = STAILQ_FIRST(batch); change; change = STAILQ_NEXT(change, link)) {
        change->status = change->status == STORE_OK ? status : STORE_FAILED;
    }
}

// Applies the changes that have not failed yet, up to the first that does.
static bool apply_all(Committer *committer, struct Changes *batch, Transaction *transaction) {
    for (Change *change = STAILQ_FIRST(batch); change; change = STAILQ_NEXT(change, link)) {
        if (change->status == STORE_FAILED) {
            continue;
        }
        change->status = STORE_OK;
        int code = change->apply(change, transaction);
        if (sql_failed(code)) {
            change->status = STORE_FAILED;
            report(committer, code);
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

// A change that fails, as on a damaged page, is left out and the others start again. That is rare,
// and spares each change a savepoint.
static void commit_batch(Committer *committer, struct Changes *batch) {
    SqlConnection *connection = &committer->connection;
    int64_t changes_before = sqlite3_total_changes64(connection->db);
    Transaction transaction;
    do {
        sql_end(connection);
        int code = restore_trust(committer);
        code = sql_failed(code) ? code : sql_run(connection, "BEGIN IMMEDIATE", NULL, 0);
        if (sql_failed(code)) {
            report(committer, code);
            sql_end(connection);
            fail_all(batch, STORE_FAILED);
            return;
        }
        transaction = (Transaction){connection, wall_clock_millis(), committer->executors};
    } while (!apply_all(committer, batch, &transaction));

    StoreStatus status = commit(committer);
    if (status != STORE_OK) {
        fail_all(batch, status);
        return;
    }
    committer->executors = transaction.executors;
    *committer->commits += sqlite3_total_changes64(connection->db) != changes_before;
}

// One page may fit where no real change does, so this writes more, and takes it back.
static bool has_room(SqlConnection *connection) {
    bool fits = !sql_failed(sql_script(connection, "BEGIN IMMEDIATE; CREATE TABLE ballast AS "
                                                   "SELECT zeroblob(65536)")) &&
                !sql_failed(sqlite3_db_cacheflush(connection->db));
    sql_end(connection);
    return fits;
}

static bool works_again(Committer *committer) {
    if (sql_failed(restore_trust(committer))) {
        return false;
    }
    // Starting the log again, in the space that it has, lets deletions through on a full disk. A
    // backup that is under way prevents that, which is no fault.
    int code = checkpoint(committer, SQLITE_CHECKPOINT_RESTART);
    return (!sql_failed(code) || sql_primary_code(code) == SQLITE_BUSY) &&
           has_room(&committer->connection) && !sql_failed(rewrite_header(&committer->connection));
}

// Returns false once it is time to stop and nothing is left.
static bool commit_waiting(Committer *committer) {
    struct Changes batch = STAILQ_HEAD_INITIALIZER(batch);
    pthread_mutex_lock(&committer->queue_mutex);
    while (STAILQ_EMPTY(&committer->waiting) && !committer->is_stopping) {
        pthread_cond_wait(&committer->has_work, &committer->queue_mutex);
    }
    STAILQ_CONCAT(&batch, &committer->waiting);
    pthread_mutex_unlock(&committer->queue_mutex);
    if (STAILQ_EMPTY(&batch)) {
        return false;
    }
    pthread_mutex_lock(&committer->connection_mutex);
    commit_batch(committer, &batch);
    pthread_mutex_unlock(&committer->connection_mutex);
    for (Change *change; (change = STAILQ_FIRST(&batch));) {
        STAILQ_REMOVE_HEAD(&batch, link);
        change->done(change);
    }
    return true;
}

static void *run(void *committer) {
    while (commit_waiting(committer)) {
    }
    return NULL;
}

int committer_open(Committer *committer, const DataFile *file, Health *health,
                   atomic_uint_fast64_t *commits) {
    *committer = (Committer){.health = health, .commits = commits};
    pthread_mutex_init(&committer->queue_mutex, NULL);
    pthread_mutex_init(&committer->connection_mutex, NULL);
    pthread_cond_init(&committer->has_work, NULL);
    STAILQ_INIT(&committer->waiting);
    int code = sql_open(&committer->connection, file->path, SQLITE_OPEN_READWRITE);
    code = sql_failed(code) ? code : set_up(committer, file->is_blank);
    if (sql_failed(code)) {
        return code;
    }
    committer->has_thread = pthread_create(&committer->thread, NULL, run, committer) == 0;
    return committer->has_thread ? SQLITE_OK : SQLITE_NOMEM;
}

void committer_close(Committer *committer) {
    pthread_mutex_lock(&committer->queue_mutex);
    committer->is_stopping = true;
    pthread_mutex_unlock(&committer->queue_mutex);
    pthread_cond_signal(&committer->has_work);
    if (committer->has_thread) {
        pthread_join(committer->thread, NULL);
    }
    sql_close(&committer->connection);
    pthread_cond_destroy(&committer->has_work);
    pthread_mutex_destroy(&committer->queue_mutex);
    pthread_mutex_destroy(&committer->connection_mutex);
}

void committer_begin(Committer *committer, Change *change) {
    change->status = STORE_OK;
    pthread_mutex_lock(&committer->queue_mutex);
    STAILQ_INSERT_TAIL(&committer->waiting, change, link);
    pthread_mutex_unlock(&committer->queue_mutex);
    pthread_cond_signal(&committer->has_work);
}

static void wake_caller(Change *change) {
    sem_post(change->context);
}

StoreStatus committer_submit(Committer *committer, Change *change) {
    sem_t is_done;
    sem_init(&is_done, 0, 0);
    change->done = wake_caller;
    change->context = &is_done;
    committer_begin(committer, change);
    while (sem_wait(&is_done) != 0 && errno == EINTR) {
    }
    sem_destroy(&is_done);
    change->context = NULL;
    return change->status;
}

void committer_probe(Committer *committer) {
    if (!committer->health->has_failed) {
        return;
    }
    pthread_mutex_lock(&committer->connection_mutex);
    if (works_again(committer)) {
        health_recover(committer->health);
    }
    pthread_mutex_unlock(&committer->connection_mutex);
}
