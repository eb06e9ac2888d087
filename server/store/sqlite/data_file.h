// Locks the data file for this process, and checks it before anything is written. A file is refused
// if it belongs to another program, has a newer format, is damaged or is in use. While the server
// runs, it also tells whether the file is still in its place, and keeps disk space for it.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_DATA_FILE_H
#define STEPPOOL_SERVER_STORE_SQLITE_DATA_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

enum { REFUSAL_SIZE = 256 };

typedef struct {
    char path[PATH_MAX]; // absolute, so that SQLite cannot take it for a URI or ":memory:"
    char log_path[PATH_MAX + sizeof "-wal"];
    int descriptor;           // holds the lock
    int format_version;       // 0 when it has no tables yet
    struct stat identity;     // of the file that is open
    struct stat log_identity; // set by data_file_note_log
    char refusal[REFUSAL_SIZE];
} DataFile;

// Creates the file if it is missing. Returns NULL, or else why the file is refused, in which case
// neither it nor its folder has changed.
const char *data_file_claim(DataFile *file, const char *path);

// For a file whose `descriptor` is open already: the same checks, of every page however many.
const char *data_file_check_whole(DataFile *file, const char *path);

// Call once SQLite has opened its log.
void data_file_note_log(DataFile *file);

bool path_leads_to(const char *path, const struct stat *identity);

// Whether the paths still lead to the files that are open.
bool data_file_is_in_place(const DataFile *file);
bool data_file_log_is_in_place(const DataFile *file);

// 0 when there is no log.
int64_t data_file_log_bytes(const DataFile *file);

// Takes disk space for the file to grow from one size to another, without changing its size.
// Returns false if that would leave the log too little room for a deletion.
bool data_file_reserve(const DataFile *file, int64_t from_bytes, int64_t to_bytes);

// Call only once SQLite has closed the file: closing any descriptor drops SQLite's locks too.
void data_file_release(DataFile *file);

#endif
