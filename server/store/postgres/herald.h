// A thread, with a link of its own, that tells other nodes which executors have changed and hears
// the same from them. NOTIFY inside each commit would make all commits take turns, so it is sent
// afterwards, for many at once. A node can die in between; therefore the subscriber is also told,
// every few seconds, that it may have missed something.
#ifndef STEPPOOL_SERVER_STORE_POSTGRES_HERALD_H
#define STEPPOOL_SERVER_STORE_POSTGRES_HERALD_H

#include <pthread.h>

#include "api/executors/store.h"
#include "server/store/postgres/link.h"

enum { HERALD_NEWS_SIZE = 7900 }; // a payload must be under 8,000 bytes

typedef struct {
    const char *url;
    pthread_t thread;
    int wake_descriptor;
    atomic_bool is_stopping;
    atomic_bool is_recheck_wanted;
    StoreVisitor *_Atomic subscriber;

    pthread_mutex_t mutex; // guards the news
    // Ids that are still to be sent, each between spaces, or "*" if there were too many.
    char news[HERALD_NEWS_SIZE];
} Herald;

// The URL is borrowed. After a false there is nothing to stop.
bool herald_start(Herald *herald, const char *url);
// Sends what is left first, if it can.
void herald_stop(Herald *herald);

// These two are thread-safe, and never wait for the database.

// NULL stands for any executor.
void herald_announce(Herald *herald, const char *id);
// Has the subscriber told now that it may have missed something.
void herald_recheck(Herald *herald);

#endif
