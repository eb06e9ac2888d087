// The one connection that writes: its transactions, and what it does when the disk fails it.
// Thread-safe, but for opening and closing.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_WRITER_H
#define STEPPOOL_SERVER_STORE_SQLITE_WRITER_H

#include <pthread.h>

#include "server/store/health.h"
#include "server/store/sqlite/changes.h"
#include "server/store/sqlite/file.h"

STAILQ_HEAD(Changes, Change);

typedef struct {
    Health *health;
    atomic_uint_fast64_t *commits;
    _Atomic int64_t executors;
    int64_t clock_origin_millis; // the wall clock's time at which the monotonic one was 0

    pthread_mutex_t mutex; // guards the rest
    SqlConnection connection;
    Backlog backlog;
    int64_t next_fold_micros; // the earliest time, after a fold has failed
    bool log_is_suspect;      // a sync has failed, so the disk may not hold what the log seems to
} FileWriter;

// Sets up a blank file, or upgrades an older one. Returns a SQLite code; close the writer even
// after a failure.
int file_writer_open(FileWriter *writer, const DataFile *file, Health *health,
                     atomic_uint_fast64_t *commits);
void file_writer_close(FileWriter *writer);

// Applies the changes in one transaction, and sets the status of each.
void file_writer_commit(FileWriter *writer, struct Changes *batch);

// Folds one slice of the backlog, so that changes can get in between.
void file_writer_fold_if_due(FileWriter *writer);
void file_writer_fold_all(FileWriter *writer);

// Folds if that is due, or makes a failed store healthy if there is room again and a commit works.
void file_writer_probe(FileWriter *writer);

#endif
