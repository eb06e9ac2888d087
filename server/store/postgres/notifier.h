// Tells other nodes which executors have changed, and receives the same from them. It is one thread
// with its own connection, and uses LISTEN and NOTIFY.
//
// A NOTIFY inside each commit would make the commits run one at a time. So ids are collected and
// sent together, after their commits. A node can die before it sends them. Therefore the subscriber
// is also told every few seconds that it may have missed a change.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_NOTIFIER_H
#define STEPPOOL_SERVER_STORE_POSTGRES_NOTIFIER_H

#include <pthread.h>

#include "api/executors/store.h"
#include "server/store/postgres/pg_connection.h"

enum { NOTIFIER_PAYLOAD_SIZE = 7900 }; // a payload must be under 8,000 bytes

typedef struct {
    const char *url;
    pthread_t thread;
    int wake_descriptor;
    atomic_bool is_stopping;
    atomic_bool is_recheck_wanted;
    StoreVisitor *_Atomic subscriber;

    pthread_mutex_t mutex; // guards the payload
    // Ids that are still to be sent, each between spaces, or "*" if there were too many.
    char payload[NOTIFIER_PAYLOAD_SIZE];
} Notifier;

// The URL is borrowed. If this returns false, do not call notifier_stop.
bool notifier_start(Notifier *notifier, const char *url);
// Sends what is left first, if it can.
void notifier_stop(Notifier *notifier);

// These two are thread-safe, and never wait for the database.

// NULL stands for any executor.
void notifier_publish(Notifier *notifier, const char *id);
// Makes the thread tell the subscriber now that it may have missed something.
void notifier_recheck(Notifier *notifier);

#endif
