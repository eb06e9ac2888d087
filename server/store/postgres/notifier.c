#include "server/store/postgres/notifier.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "api/base/clock.h"

enum { GATHER_MILLIS = 10, RETRY_MILLIS = 500, RECHECK_MILLIS = 5000, ENTRY_SIZE = 128 };

static const char EVERYTHING[] = "*";

void notifier_publish(Notifier *notifier, const char *id) {
    char entry[ENTRY_SIZE];
    size_t entry_length = (size_t)snprintf(entry, sizeof entry, " %s ", id ? id : "");
    pthread_mutex_lock(&notifier->mutex);
    size_t length = strlen(notifier->payload);
    if (!id || entry_length >= sizeof entry || length + entry_length >= sizeof notifier->payload) {
        memcpy(notifier->payload, EVERYTHING, sizeof EVERYTHING);
    } else if (strcmp(notifier->payload, EVERYTHING) != 0 && !strstr(notifier->payload, entry)) {
        memcpy(notifier->payload + length, entry, entry_length + 1);
    }
    pthread_mutex_unlock(&notifier->mutex);
    if (length == 0) {
        eventfd_write(notifier->wake_descriptor, 1);
    }
}

void notifier_recheck(Notifier *notifier) {
    notifier->is_recheck_wanted = true;
    eventfd_write(notifier->wake_descriptor, 1);
}

static void tell_subscriber(Notifier *notifier, const char *id) {
    StoreVisitor *subscriber = notifier->subscriber;
    if (subscriber) {
        subscriber->visit(subscriber, id, NULL);
    }
}

static bool send_notification(Notifier *notifier, PgConnection *connection) {
    char payload[NOTIFIER_PAYLOAD_SIZE];
    pthread_mutex_lock(&notifier->mutex);
    memcpy(payload, notifier->payload, sizeof payload);
    notifier->payload[0] = '\0';
    pthread_mutex_unlock(&notifier->mutex);
    if (payload[0] == '\0') {
        return true;
    }
    QueryResult result =
        pg_connection_run(connection, &(Query){"SELECT pg_notify('steppool', $1)", {payload}});
    if (!query_result_finish(&result)) {
        notifier_publish(notifier, NULL);
        return false;
    }
    return true;
}

static bool receive_notifications(Notifier *notifier, PgConnection *connection) {
    bool is_connected = PQconsumeInput(connection->libpq);
    for (PGnotify *notice; (notice = PQnotifies(connection->libpq)); PQfreemem(notice)) {
        if (notice->be_pid == PQbackendPID(connection->libpq)) {
            continue;
        }
        char *rest;
        for (char *id = strtok_r(notice->extra, " ", &rest); id; id = strtok_r(NULL, " ", &rest)) {
            tell_subscriber(notifier, strcmp(id, EVERYTHING) == 0 ? NULL : id);
        }
    }
    return is_connected;
}

// Returns early when there is something to send or receive, or it is time to stop.
static void wait_for_work(Notifier *notifier, int socket, int64_t millis) {
    struct pollfd sources[] = {{notifier->wake_descriptor, POLLIN, 0}, {socket, POLLIN, 0}};
    poll(sources, 2, millis > 0 ? (int)millis : 0);
    eventfd_t ignored;
    eventfd_read(notifier->wake_descriptor, &ignored);
}

// Runs until the connection fails or the notifier stops. Repeating LISTEN tests the connection.
static void serve(Notifier *notifier, PgConnection *connection) {
    int64_t recheck_at_millis = 0;
    while (!notifier->is_stopping) {
        int64_t now_millis = monotonic_micros() / MICROS_PER_MILLI;
        if (atomic_exchange(&notifier->is_recheck_wanted, false) ||
            now_millis >= recheck_at_millis) {
            QueryResult result = pg_connection_run_script(connection, "LISTEN steppool");
            if (!query_result_finish(&result)) {
                return;
            }
            tell_subscriber(notifier, NULL);
            recheck_at_millis = now_millis + RECHECK_MILLIS;
        }
        if (!send_notification(notifier, connection) ||
            !receive_notifications(notifier, connection)) {
            return;
        }
        poll(NULL, 0, GATHER_MILLIS);
        wait_for_work(notifier, PQsocket(connection->libpq), recheck_at_millis - now_millis);
    }
    send_notification(notifier, connection);
}

static void *run(void *argument) {
    Notifier *notifier = argument;
    while (!notifier->is_stopping) {
        QueryResult failure;
        PgConnection *connection = pg_connection_open(notifier->url, &failure);
        if (connection) {
            serve(notifier, connection);
            pg_connection_close(connection);
        } else {
            // The database may be at its connection limit, while the open connections still work.
            tell_subscriber(notifier, NULL);
        }
        wait_for_work(notifier, -1, 0); // clears the wake-up, so that the pause is complete
        if (!notifier->is_stopping) {
            wait_for_work(notifier, -1, RETRY_MILLIS);
        }
    }
    return NULL;
}

static void release(Notifier *notifier) {
    close(notifier->wake_descriptor);
    pthread_mutex_destroy(&notifier->mutex);
}

bool notifier_start(Notifier *notifier, const char *url) {
    *notifier = (Notifier){.url = url, .wake_descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    if (notifier->wake_descriptor < 0) {
        return false;
    }
    pthread_mutex_init(&notifier->mutex, NULL);
    if (pthread_create(&notifier->thread, NULL, run, notifier) != 0) {
        release(notifier);
        return false;
    }
    return true;
}

void notifier_stop(Notifier *notifier) {
    notifier->is_stopping = true;
    eventfd_write(notifier->wake_descriptor, 1);
    pthread_join(notifier->thread, NULL);
    release(notifier);
}
