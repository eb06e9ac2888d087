#include "server/store/sqlite/data_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "server/store/sqlite/format.h"
#include "server/store/sqlite/log_check.h"
#include "server/store/sqlite/pending.h"

enum { FULL_CHECK_BYTES = 4 << 20, SMALLEST_PAGE_BYTES = 512, LOG_ROOM_BYTES = 512 << 10 };

static const char FOREIGN[] = "it is not a steppool data file";
static const char NEWER[] = "a newer release of steppool wrote it";
static const char DAMAGED[] =
    "it is damaged, or was moved without its -wal file; put that back, or restore a backup";

static const char *explain(int code) {
    switch (sql_primary_code(code)) {
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
        return DAMAGED;
    default:
        return sqlite3_errstr(code);
    }
}

// Opens the file without changing its folder. Even a read-only connection creates or rewrites the
// -wal and -shm files. An immutable one does not, but it ignores a log that a crash has left. So if
// there is a log, the file is opened with no locks and with a private index of the log.
static int open_for_inspection(SqlConnection *connection, const DataFile *file) {
    bool has_log = access(file->log_path, F_OK) == 0;
    sqlite3_str *builder = sqlite3_str_new(NULL);
    sqlite3_str_appendall(builder, "file:");
    for (const char *c = file->path; *c; c++) {
        sqlite3_str_appendf(builder, "%%%02X", (unsigned char)*c);
    }
    sqlite3_str_appendall(builder, has_log ? "?vfs=unix-none" : "?immutable=1");
    char *uri = sqlite3_str_finish(builder);
    int code =
        uri ? sql_open(connection, uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI) : SQLITE_NOMEM;
    sqlite3_free(uri);
    if (sql_failed(code)) {
        return code;
    }
    sqlite3_db_config(connection->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    return sql_script(connection, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA cell_size_check = ON");
}

static const char *expect_text(SqlConnection *connection, const char *sql, const char *expected) {
    int code = sql_run(connection, sql, NULL, 0);
    if (code != SQLITE_ROW) {
        return explain(code);
    }
    return strcmp(sql_text(connection, 0), expected) == 0 ? NULL : DAMAGED;
}

static const char *check_schema(SqlConnection *connection, int format_version) {
    char *expected = format_statements(0, format_version);
    if (!expected) {
        return explain(SQLITE_NOMEM);
    }
    const char *refusal = expect_text(connection,
                                      "SELECT group_concat(sql || ';', '') FROM (SELECT sql FROM "
                                      "sqlite_schema WHERE name NOT GLOB 'sqlite_*' ORDER BY name)",
                                      expected);
    sqlite3_free(expected);
    return refusal;
}

// Damage here could concern any executor, so it cannot be left for that one's first request.
static const char *check_pending(SqlConnection *connection) {
    PendingAppends pending = {0};
    int code = pending_catch_up(&pending, connection);
    pending_reset(&pending);
    return sql_failed(code) ? explain(code) : NULL;
}

// A small file is checked whole. In a large one only the edges of each tree are, so that starting
// takes no longer as history grows.
static const char *check_structure(SqlConnection *connection, bool is_checked_whole) {
    if (is_checked_whole) {
        return expect_text(connection, "PRAGMA integrity_check(1)", "ok");
    }
    int code = sql_script(
        connection, "SELECT min(position) FROM chunks; SELECT max(position) FROM chunks;"
                    "SELECT min(slot) FROM executors; SELECT max(slot) FROM executors;"
                    "SELECT min(id) FROM executors; SELECT max(id) FROM executors;"
                    "SELECT min(swept_at) FROM executors; SELECT max(swept_at) FROM executors");
    return sql_failed(code) ? explain(code) : NULL;
}

static const char *check_contents(DataFile *file, SqlConnection *connection,
                                  int64_t full_check_bytes) {
    int code =
        sql_run(connection,
                "SELECT application_id, user_version, page_size, page_count - freelist_count, "
                "(SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, "
                "pragma_user_version, pragma_page_size, pragma_page_count, pragma_freelist_count",
                NULL, 0);
    if (code != SQLITE_ROW) {
        return explain(code);
    }
    int64_t application_id = sql_number(connection, 0);
    int64_t version = sql_number(connection, 1);
    int64_t page_bytes = sql_number(connection, 2);
    int64_t used_bytes = page_bytes * sql_number(connection, 3);
    // A crash during the very first start can leave a database with nothing in it.
    if (application_id == 0 && version == 0 && sql_number(connection, 4) == 0) {
        return NULL;
    }
    if (application_id != FORMAT_APPLICATION_ID) {
        return FOREIGN;
    }
    if (version < 1 || version > FORMAT_VERSION) {
        return version > FORMAT_VERSION ? NEWER : DAMAGED;
    }
    // A full disk can leave half a page, but only while the log still holds the whole one.
    bool has_log =
        !sqlite3_uri_boolean(sqlite3_db_filename(connection->db, "main"), "immutable", 0);
    if (!has_log && file->identity.st_size % page_bytes != 0) {
        return DAMAGED;
    }
    file->format_version = (int)version;
    const char *refusal = check_schema(connection, file->format_version);
    if (refusal) {
        return refusal;
    }
    refusal = check_structure(connection, used_bytes <= full_check_bytes);
    if (refusal) {
        return refusal;
    }
    return version >= FORMAT_PENDING_VERSION ? check_pending(connection) : NULL;
}

static bool has_sqlite_header(int descriptor) {
    static const char MAGIC[] = "SQLite format 3";
    char start[sizeof MAGIC];
    return pread(descriptor, start, sizeof start, 0) == sizeof start &&
           memcmp(start, MAGIC, sizeof start) == 0;
}

static const char *check_log(DataFile *file) {
    int64_t intact_bytes;
    if (!log_check_hides_commits(file->log_path, &intact_bytes)) {
        return NULL;
    }
    snprintf(file->refusal, sizeof file->refusal,
             "its -wal file is damaged, and the changes after the damage would be lost; restore a "
             "backup, or give them up by running truncate -s %" PRId64 " on the -wal file",
             intact_bytes);
    return file->refusal;
}

static const char *inspect(DataFile *file, const char *path, int64_t full_check_bytes) {
    // SQLite does not use flock, so this lock stops other servers but allows backups.
    if (flock(file->descriptor, LOCK_EX | LOCK_NB) != 0) {
        return errno == EWOULDBLOCK ? "it is in use by another server" : strerror(errno);
    }
    struct stat status;
    if (fstat(file->descriptor, &status) != 0 || !realpath(path, file->path)) {
        return strerror(errno);
    }
    file->identity = status;
    snprintf(file->log_path, sizeof file->log_path, "%s-wal", file->path);
    if (!S_ISREG(status.st_mode)) {
        return "it is not a regular file";
    }
    if (status.st_size == 0) {
        return NULL;
    }
    if (!has_sqlite_header(file->descriptor)) {
        return FOREIGN;
    }
    if (status.st_size < SMALLEST_PAGE_BYTES) {
        return DAMAGED;
    }
    const char *refusal = check_log(file);
    if (refusal) {
        return refusal;
    }
    SqlConnection connection = {0};
    int code = open_for_inspection(&connection, file);
    refusal =
        sql_failed(code) ? explain(code) : check_contents(file, &connection, full_check_bytes);
    sql_close(&connection);
    return refusal;
}

const char *data_file_claim(DataFile *file, const char *path) {
    file->format_version = 0;
    file->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (file->descriptor < 0) {
        return strerror(errno);
    }
    const char *refusal = inspect(file, path, FULL_CHECK_BYTES);
    if (refusal) {
        data_file_release(file);
    }
    return refusal;
}

const char *data_file_check_whole(DataFile *file, const char *path) {
    return inspect(file, path, INT64_MAX);
}

void data_file_note_log(DataFile *file) {
    stat(file->log_path, &file->log_identity);
}

bool path_leads_to(const char *path, const struct stat *identity) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == identity->st_dev &&
           status.st_ino == identity->st_ino;
}

bool data_file_is_in_place(const DataFile *file) {
    return path_leads_to(file->path, &file->identity);
}

bool data_file_log_is_in_place(const DataFile *file) {
    return path_leads_to(file->log_path, &file->log_identity);
}

int64_t data_file_log_bytes(const DataFile *file) {
    struct stat status;
    return stat(file->log_path, &status) == 0 ? status.st_size : 0;
}

// The log's own space counts, because it is used again after each WAL checkpoint. Some file systems
// report no size at all.
static bool leaves_room_for_log(const DataFile *file, int64_t bytes) {
    struct statvfs disk;
    if (fstatvfs(file->descriptor, &disk) != 0 || disk.f_blocks == 0) {
        return true;
    }
    int64_t left = (int64_t)(disk.f_bavail * disk.f_frsize) - bytes;
    return left >= LOG_ROOM_BYTES ||
           (left >= 0 && left + data_file_log_bytes(file) >= LOG_ROOM_BYTES);
}

// A file system that cannot reserve space is no reason to refuse a change.
bool data_file_reserve(const DataFile *file, int64_t from_bytes, int64_t to_bytes) {
    struct rlimit file_size;
    if (getrlimit(RLIMIT_FSIZE, &file_size) == 0 && (rlim_t)to_bytes > file_size.rlim_cur) {
        return false;
    }
    if (!leaves_room_for_log(file, to_bytes - from_bytes)) {
        return false;
    }
    int result =
        fallocate(file->descriptor, FALLOC_FL_KEEP_SIZE, from_bytes, to_bytes - from_bytes);
    return result == 0 || (errno != ENOSPC && errno != EDQUOT && errno != EFBIG);
}

void data_file_release(DataFile *file) {
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
    file->descriptor = -1;
}
