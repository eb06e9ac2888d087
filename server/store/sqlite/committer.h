// Group commit: a thread that commits, in one transaction, whatever has gathered since the last.
#ifndef STEPPOOL_SERVER_STORE_SQLITE_COMMITTER_H
#define STEPPOOL_SERVER_STORE_SQLITE_COMMITTER_H

#include <pthread.h>

#include "server/store/health.h"
#include "server/store/sqlite/changes.h"
#include "server/store/sqlite/file.h"

STAILQ_HEAD(Changes, Change);

typedef struct {
    Health *health;
    atomic_uint_fast64_t *commits;
    _Atomic int64_t executors;

    pthread_t thread;
    bool has_thread;

    pthread_mutex_t queue_mutex; // guards the next three
    pthread_cond_t has_work;
    struct Changes waiting;
    bool is_stopping;

    pthread_mutex_t connection_mutex; // guards the next two
    SqlConnection connection;
    bool log_is_suspect; // a sync has failed, so the disk may not hold what the log seems to
} Committer;

// Sets up a blank file. Returns a SQLite code; close the committer even after a failure.
int committer_open(Committer *committer, const DataFile *file, Health *health,
                   atomic_uint_fast64_t *commits);
void committer_close(Committer *committer);

// Queues the change, whose `done` will be called. Thread-safe.
void committer_begin(Committer *committer, Change *change);
// Blocks until the change is durable, refused or has failed. Thread-safe.
StoreStatus committer_submit(Committer *committer, Change *change);

// Makes a failed store healthy if there is room again and a commit works. Thread-safe.
void committer_probe(Committer *committer);

#endif
