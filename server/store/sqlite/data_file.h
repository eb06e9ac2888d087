// Locks the data file for this process, and checks it before anything is written. A file is refused
// if it belongs to another program, has a newer format, is damaged or is in use.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_DATA_FILE_H
#define STEPPOOL_SERVER_STORE_SQLITE_DATA_FILE_H

#include <limits.h>

typedef struct {
    char path[PATH_MAX]; // absolute, so that SQLite cannot take it for a URI or ":memory:"
    int descriptor;      // holds the lock
    int format_version;  // 0 when it has no tables yet
} DataFile;

// Creates the file if it is missing. Returns NULL, or else why the file is refused, in which case
// neither it nor its folder has changed.
const char *data_file_claim(DataFile *file, const char *path);

// Call only once SQLite has closed the file: closing any descriptor drops SQLite's locks too.
void data_file_release(DataFile *file);

#endif
