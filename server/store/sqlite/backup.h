// Copies a data file, which a server may be using. The copy is made beside its destination as
// COPY.partial, checked, synced and then renamed. So the destination is always a whole backup.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_BACKUP_H
#define STEPPOOL_SERVER_STORE_SQLITE_BACKUP_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t executors;
    int64_t bytes;
    char failure[2 * PATH_MAX]; // a sentence that names the file and the cause
} BackupResult;

// Not for a process that has the file open already, because it would lose SQLite's locks.
bool backup_make(const char *file_path, const char *copy_path, BackupResult *result);

#endif
