// The only connection that writes to the data file. It applies a batch of changes in one
// transaction. When the disk fails, it makes sure that the failed commit cannot return after a
// crash, and marks the store as failed until a probe succeeds. Thread-safe, except for opening and
// closing.
//
// There are two kinds of checkpoint. A plain "checkpoint" moves pending appends into their records
// (see pending.h). A "WAL checkpoint" is SQLite's, and moves its write-ahead log into the file.
//
// A commit first reserves the space that its pages will take in the file. So a WAL checkpoint works
// even on a full disk, and the log's space can then be used again, for deletions.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_FILE_WRITER_H
#define STEPPOOL_SERVER_STORE_SQLITE_FILE_WRITER_H

#include <pthread.h>

#include "server/store/health.h"
#include "server/store/sqlite/change.h"
#include "server/store/sqlite/data_file.h"

STAILQ_HEAD(Changes, Change);

typedef struct {
    DataFile *file;
    Health *health;
    atomic_uint_fast64_t *commits;
    _Atomic int64_t executors;
    int64_t clock_origin_millis; // the wall clock's time at which the monotonic one was 0

    pthread_mutex_t mutex; // guards the rest
    SqlConnection connection;
    PendingAppends pending;
    int64_t next_checkpoint_micros; // when to retry after a failed checkpoint
    bool log_is_suspect;            // a sync failed, so the log on disk may be incomplete
    bool is_misplaced;              // the file or its log is not at its path
    bool is_out_of_space;           // the last failure was for lack of disk space
    int64_t page_bytes;
    int64_t reserved_bytes; // the file can grow to this size
    int64_t sweep_slot;     // where to look next for chunks that have no record
} FileWriter;

// Sets up a blank file, or upgrades an older one. Returns a SQLite code; close the writer even
// after a failure.
int file_writer_open(FileWriter *writer, DataFile *file, Health *health,
                     atomic_uint_fast64_t *commits);
void file_writer_close(FileWriter *writer);

// Applies the changes in one transaction, and sets the status of each.
void file_writer_commit(FileWriter *writer, struct Changes *batch);

// Runs only one step of the checkpoint, so that changes can be committed between steps.
void file_writer_checkpoint_if_due(FileWriter *writer);
void file_writer_checkpoint_all(FileWriter *writer);

// In a healthy store, runs a step of a checkpoint that is due. Marks a failed store as healthy if
// the disk has space again and a commit works.
void file_writer_probe(FileWriter *writer);

#endif
