// Group commit. Callers add changes to a queue. One thread takes the whole queue and commits it in
// one transaction, so the changes share one disk sync. Between commits, the same thread runs the
// steps of a checkpoint.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_COMMITTER_H
#define STEPPOOL_SERVER_STORE_SQLITE_COMMITTER_H

#include "server/store/sqlite/file_writer.h"

// Must not move.
typedef struct {
    FileWriter *writer;
    pthread_t thread;

    pthread_mutex_t mutex; // guards the rest
    pthread_cond_t has_work;
    struct Changes waiting;
    bool is_stopping;
} Committer;

bool committer_start(Committer *committer, FileWriter *writer);
// Finishes the changes that have begun.
void committer_stop(Committer *committer);

// Queues the change, whose `done` will be called. Thread-safe.
void committer_begin(Committer *committer, Change *change);
// Blocks until the change is durable, refused or has failed. Thread-safe.
StoreStatus committer_submit(Committer *committer, Change *change);

#endif
