#include "tests/server/store/faulty_disk.h"

#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

#include "tests/server/store/fixture.h"

typedef enum { WRITING, TRUNCATING, SYNCING } Operation;

typedef struct {
    const char *suffix;
    FileBytes synced;
} Watched;

static struct {
    sqlite3_vfs vfs, *real_vfs;
    // The real ones differ between a database and a log.
    sqlite3_io_methods methods[2];
    const sqlite3_io_methods *real_methods[2];
    Watched watched[2];
    DiskFault fault;
    int operations_before;
    bool has_failed;
} disk;

static size_t index_of(const sqlite3_file *file) {
    return file->pMethods == &disk.methods[1];
}

static bool fails(Operation operation) {
    if (disk.fault == DISK_WORKS || disk.operations_before-- > 0) {
        return false;
    }
    bool is_hit = disk.fault == DISK_DIES || (disk.fault == DISK_FAILS_ONCE && !disk.has_failed) ||
                  (disk.fault == DISK_FILLS_UP && operation == WRITING) ||
                  (disk.fault == DISK_CANNOT_SYNC && operation == SYNCING);
    disk.has_failed |= is_hit;
    return is_hit;
}

static int write_file(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    const sqlite3_io_methods *real = disk.real_methods[index_of(file)];
    if (!fails(WRITING)) {
        return real->xWrite(file, bytes, size, offset);
    }
    if (disk.fault != DISK_FILLS_UP) {
        return SQLITE_IOERR_WRITE;
    }
    real->xWrite(file, bytes, size / 2, offset);
    return SQLITE_FULL;
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size) {
    return fails(TRUNCATING) ? SQLITE_IOERR_TRUNCATE
                             : disk.real_methods[index_of(file)]->xTruncate(file, size);
}

static FileBytes current_bytes(const Watched *watched) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", scratch_data_path(), watched->suffix);
    return file_bytes_read(path);
}

static void remember(Watched *watched) {
    file_bytes_free(&watched->synced);
    watched->synced = current_bytes(watched);
}

static int sync_file(sqlite3_file *file, int flags) {
    (void)flags;
    if (fails(SYNCING)) {
        return SQLITE_IOERR_FSYNC;
    }
    remember(&disk.watched[index_of(file)]);
    return SQLITE_OK;
}

static int skip_sync(sqlite3_file *file, int flags) {
    (void)file, (void)flags;
    return SQLITE_OK;
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *out) {
    (void)vfs;
    static sqlite3_io_methods unwatched[2];
    int code = disk.real_vfs->xOpen(disk.real_vfs, name, file, flags, out);
    if (code != SQLITE_OK || !(flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL))) {
        return code;
    }
    size_t index = (flags & SQLITE_OPEN_WAL) != 0;
    if (strncmp(name, scratch_data_path(), strlen(scratch_data_path())) != 0) {
        unwatched[index] = *file->pMethods;
        unwatched[index].xSync = skip_sync; // which makes trying thousands of copies quick
        file->pMethods = &unwatched[index];
        return code;
    }
    disk.real_methods[index] = file->pMethods;
    disk.methods[index] = *file->pMethods;
    disk.methods[index].xWrite = write_file;
    disk.methods[index].xTruncate = truncate_file;
    disk.methods[index].xSync = sync_file;
    file->pMethods = &disk.methods[index];
    sqlite3_int64 size;
    if (file->pMethods->xFileSize(file, &size) == SQLITE_OK && size == 0) {
        remember(&disk.watched[index]); // it is new, and has nothing of its namesake's
    }
    return code;
}

void faulty_disk_install(void) {
    disk.real_vfs = sqlite3_vfs_find("unix");
    if (!disk.vfs.zName) {
        disk.vfs = *disk.real_vfs;
        disk.vfs.zName = "faulty";
        disk.vfs.xOpen = open_file;
    }
    disk.watched[0].suffix = "";
    disk.watched[1].suffix = "-wal";
    sqlite3_vfs_register(&disk.vfs, true);
}

void faulty_disk_plan(DiskFault fault, int operations_before) {
    disk.fault = fault;
    disk.operations_before = operations_before;
    disk.has_failed = false;
}

bool faulty_disk_has_failed(void) {
    return disk.has_failed;
}

const char *faulty_disk_crash_image(CrashKeeps keeps) {
    static char path[PATH_MAX];
    for (int index = 1; index >= 0; index--) {
        const Watched *watched = &disk.watched[index];
        snprintf(path, sizeof path, "%s/image.db%s", scratch_folder(), watched->suffix);
        FileBytes current = current_bytes(watched);
        file_bytes_write(path, (keeps >> index) & 1 ? current : watched->synced);
        file_bytes_free(&current);
    }
    return path;
}
