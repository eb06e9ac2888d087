#include "server/store/sqlite/backup.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "api/base/buffer.h"
#include "server/store/sqlite/data_file.h"
#include "server/store/sqlite/file_reader.h"
#include "server/store/sqlite/format.h"
#include "server/store/sqlite/log_check.h"

// In SQLite's file header.
enum { WRITE_VERSION_OFFSET = 18, WAL_WRITE_VERSION = 2, APPLICATION_ID_OFFSET = 68 };

typedef struct {
    char text[PATH_MAX + sizeof ".partial"];
} Path;

typedef struct {
    const char *file_name, *copy_name; // as the user gave them
    Path file, partial;                // absolute, so that SQLite cannot take them for URIs
    Path folder;                       // of the copy
    struct stat file_status;
    DataFile copy; // the partial one, whose lock keeps other backups out
    BackupResult *result;
} Backup;

PRINTF_LIKE(2) static bool fail(Backup *backup, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(backup->result->failure, sizeof backup->result->failure, format, arguments);
    va_end(arguments);
    return false;
}

static bool cannot_read(Backup *backup, const char *cause) {
    return fail(backup, "Cannot back up %s: %s.", backup->file_name, cause);
}

static bool cannot_write(Backup *backup, const char *cause) {
    return fail(backup, "Cannot write %s: %s.", backup->copy_name, cause);
}

static Path path_with(const char *path, const char *suffix) {
    Path joined;
    snprintf(joined.text, sizeof joined.text, "%.*s%s", PATH_MAX - 1, path, suffix);
    return joined;
}

static bool has_bytes(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

// A log that a server is writing can look damaged, but not twice at the same place.
static bool is_log_damaged(const char *log_path) {
    int64_t first, second;
    return log_check_hides_commits(log_path, &first) &&
           log_check_hides_commits(log_path, &second) && first == second;
}

static bool find_file(Backup *backup) {
    const char *path = backup->file.text;
    if (!realpath(backup->file_name, backup->file.text) || stat(path, &backup->file_status) != 0 ||
        access(path, R_OK) != 0) {
        return cannot_read(backup, strerror(errno));
    }
    if (!S_ISREG(backup->file_status.st_mode)) {
        return cannot_read(backup, "it is not a regular file");
    }
    if (is_log_damaged(path_with(path, "-wal").text)) {
        return cannot_read(backup, "its -wal file is damaged, so a copy would lack changes");
    }
    return true;
}

// Only a server puts a file in WAL mode. So swapped arguments cannot overwrite the live data.
static const char *check_replaceable(const char *path) {
    unsigned char header[APPLICATION_ID_OFFSET + sizeof(uint32_t)] = {0};
    FILE *file = fopen(path, "re");
    if (!file) {
        return strerror(errno);
    }
    size_t length = fread(header, 1, sizeof header, file);
    fclose(file);
    uint32_t application_id;
    memcpy(&application_id, header + APPLICATION_ID_OFFSET, sizeof application_id);
    if (header[WRITE_VERSION_OFFSET] == WAL_WRITE_VERSION) {
        return "a server has used it as its data file. If you mean to replace it, delete it first";
    }
    bool is_backup = be32toh(application_id) == FORMAT_APPLICATION_ID;
    return length == 0 || is_backup ? NULL : "it exists, and is not a steppool backup";
}

static bool check_destination(Backup *backup) {
    const char *path = backup->copy_name;
    if (path_leads_to(path, &backup->file_status)) {
        return cannot_write(backup, "it is the data file itself");
    }
    if (has_bytes(path_with(path, "-wal").text)) {
        return cannot_write(backup, "it has a -wal file, so a server uses it or has crashed on it");
    }
    struct stat status;
    if (lstat(path, &status) != 0) {
        if (errno != ENOENT) {
            return cannot_write(backup, strerror(errno));
        }
        return true;
    }
    if (!S_ISREG(status.st_mode)) {
        return cannot_write(backup, "it is a folder, a link or a device. Name a file");
    }
    const char *refusal = check_replaceable(path);
    if (refusal) {
        return cannot_write(backup, refusal);
    }
    return true;
}

// SQLite would delete or misread a copy that has the name of one of its own files.
static bool is_name_of_companion(const Backup *backup, const char *copy_path) {
    static const char *const SUFFIXES[] = {"-wal", "-shm", "-journal"};
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++) {
        if (strcmp(copy_path, path_with(backup->file.text, SUFFIXES[i]).text) == 0) {
            return true;
        }
    }
    return false;
}

static bool name_partial(Backup *backup) {
    Path for_folder = path_with(backup->copy_name, ""), for_name = for_folder;
    if (!*backup->copy_name || !realpath(dirname(for_folder.text), backup->folder.text)) {
        return cannot_write(backup, strerror(*backup->copy_name ? errno : ENOENT));
    }
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", backup->folder.text, basename(for_name.text)) >=
        (int)sizeof path) {
        return cannot_write(backup, strerror(ENAMETOOLONG));
    }
    backup->partial = path_with(path, ".partial");
    if (is_name_of_companion(backup, path) ||
        path_leads_to(backup->partial.text, &backup->file_status)) {
        return cannot_write(backup, "that name is too close to the data file's own");
    }
    return true;
}

// The name is fixed, so that what an interrupted backup leaves is used again by the next one.
static bool claim_partial(Backup *backup) {
    int descriptor = open(backup->partial.text, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (descriptor < 0) {
        return cannot_write(backup, strerror(errno));
    }
    // Another backup may have renamed the file between the opening and the lock.
    struct stat status;
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 || fstat(descriptor, &status) != 0 ||
        !path_leads_to(backup->partial.text, &status)) {
        close(descriptor);
        return cannot_write(backup, "another backup is writing it");
    }
    backup->copy.descriptor = descriptor;
    if (ftruncate(descriptor, 0) != 0) {
        return cannot_write(backup, strerror(errno));
    }
    return true;
}

// A connection that may write removes the -wal and -shm files that it had to create. But it would
// also move a log that a crash has left into the file.
static bool open_file(Backup *backup, SqlConnection *file) {
    bool has_log = access(path_with(backup->file.text, "-wal").text, F_OK) == 0;
    int code =
        sql_open(file, backup->file.text, has_log ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE);
    if (!sql_failed(code)) {
        code = sql_run(file, "PRAGMA application_id", NULL, 0);
    }
    if (sql_failed(code) && code != SQLITE_NOTADB) {
        return cannot_read(backup, sqlite3_errstr(code));
    }
    bool is_ours = code == SQLITE_ROW && sql_number(file, 0) == FORMAT_APPLICATION_ID;
    if (!is_ours) {
        return cannot_read(backup, "it is not a steppool data file");
    }
    return true;
}

// This reads one snapshot, so it neither waits for the server's commits nor holds them up.
static bool copy_into_partial(Backup *backup, SqlConnection *file) {
    int code = SQL_RUN(file, "VACUUM INTO ?", {.text = backup->partial.text});
    if (code == SQLITE_FULL || code == SQLITE_IOERR_WRITE) {
        return cannot_write(backup, "its disk is full or failing");
    }
    if (sql_failed(code)) {
        return cannot_read(backup, sqlite3_errstr(code));
    }
    return true;
}

static bool write_partial(Backup *backup) {
    SqlConnection file;
    bool is_written = open_file(backup, &file) && copy_into_partial(backup, &file);
    sql_close(&file);
    return is_written;
}

static bool accept_head(StoreReader *reader, const StoredHead *head) {
    (void)reader, (void)head;
    return true;
}

static bool accept_row(StoreReader *reader, const StoredRow *row) {
    (void)reader, (void)row;
    return true;
}

// Reading a record checks it against its checksums.
static bool read_every_executor(Backup *backup, SqlConnection *ids, FileReader *reader) {
    int code = sql_run(ids, "SELECT id FROM executors", NULL, 0);
    for (; code == SQLITE_ROW; code = sql_next(ids)) {
        const char *id = sql_text(ids, 0);
        StoreReader discard = {accept_head, accept_row};
        if (file_reader_read(reader, (Revision){.id = id}, &discard) != STORE_OK) {
            return fail(backup,
                        "Cannot back up %s: the executor \"%.100s\" is damaged. Delete it by "
                        "prefix, or restore a backup.",
                        backup->file_name, id);
        }
        backup->result->executors++;
    }
    if (sql_failed(code)) {
        return cannot_read(backup, sqlite3_errstr(code));
    }
    return true;
}

static bool check_records(Backup *backup) {
    Health silent = {.quiet_until_micros = INT64_MAX};
    FileReader reader = {0};
    SqlConnection ids = {0};
    int code = file_reader_open(&reader, backup->partial.text, &silent);
    if (!sql_failed(code) && backup->copy.format_version < FORMAT_PENDING_VERSION) {
        code = sql_script(&reader.connection, "CREATE TEMP TABLE recent (seq)"); // none is pending
    }
    if (!sql_failed(code)) {
        code = sql_open(&ids, backup->partial.text, SQLITE_OPEN_READONLY);
    }
    bool is_intact = sql_failed(code) ? cannot_read(backup, sqlite3_errstr(code))
                                      : read_every_executor(backup, &ids, &reader);
    sql_close(&ids);
    file_reader_close(&reader);
    return is_intact;
}

// Damage is copied like anything else, and must not replace a good backup.
static bool check_partial(Backup *backup) {
    const char *refusal = data_file_check_whole(&backup->copy, backup->partial.text);
    backup->result->bytes = backup->copy.identity.st_size;
    return refusal ? cannot_read(backup, refusal) : check_records(backup);
}

static bool rename_partial(Backup *backup) {
    int descriptor = backup->copy.descriptor;
    fchmod(descriptor, backup->file_status.st_mode & DEFFILEMODE); // not every file system can
    bool is_renamed =
        fsync(descriptor) == 0 && rename(backup->partial.text, backup->copy_name) == 0;
    if (!is_renamed) {
        return cannot_write(backup, strerror(errno));
    }
    return true;
}

static bool sync_folder(Backup *backup) {
    int descriptor = open(backup->folder.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool is_synced = descriptor >= 0 && fsync(descriptor) == 0;
    if (!is_synced) {
        fail(backup, "%s is written, but a power loss could undo that: %s.", backup->copy_name,
             strerror(errno));
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    return is_synced;
}

bool backup_make(const char *file_path, const char *copy_path, BackupResult *result) {
    *result = (BackupResult){0};
    Backup backup = {
        .file_name = file_path, .copy_name = copy_path, .copy.descriptor = -1, .result = result};
    bool is_made = find_file(&backup) && name_partial(&backup) && check_destination(&backup) &&
                   claim_partial(&backup) && write_partial(&backup) && check_partial(&backup) &&
                   rename_partial(&backup);
    if (!is_made && backup.copy.descriptor >= 0) {
        unlink(backup.partial.text);
        unlink(path_with(backup.partial.text, "-journal").text);
    }
    data_file_release(&backup.copy);
    return is_made && sync_folder(&backup);
}
