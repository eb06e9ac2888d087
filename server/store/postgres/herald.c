#include "server/store/postgres/herald.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "api/base/clock.h"

enum { GATHER_MILLIS = 10, RETRY_MILLIS = 500, RECHECK_MILLIS = 5000, ENTRY_SIZE = 128 };

static const char EVERYTHING[] = "*";

void herald_announce(Herald *herald, const char *id) {
    char entry[ENTRY_SIZE];
    size_t entry_length = (size_t)snprintf(entry, sizeof entry, " %s ", id ? id : "");
    pthread_mutex_lock(&herald->mutex);
    size_t length = strlen(herald->news);
    if (!id || entry_length >= sizeof entry || length + entry_length >= sizeof herald->news) {
        memcpy(herald->news, EVERYTHING, sizeof EVERYTHING);
    } else if (strcmp(herald->news, EVERYTHING) != 0 && !strstr(herald->news, entry)) {
        memcpy(herald->news + length, entry, entry_length + 1);
    }
    pthread_mutex_unlock(&herald->mutex);
    if (length == 0) {
        eventfd_write(herald->wake_descriptor, 1);
    }
}

void herald_recheck(Herald *herald) {
    herald->is_recheck_wanted = true;
    eventfd_write(herald->wake_descriptor, 1);
}

static void tell_subscriber(Herald *herald, const char *id) {
    StoreVisitor *subscriber = herald->subscriber;
    if (subscriber) {
        subscriber->visit(subscriber, id, NULL);
    }
}

static bool send_news(Herald *herald, Link *link) {
    char news[HERALD_NEWS_SIZE];
    pthread_mutex_lock(&herald->mutex);
    memcpy(news, herald->news, sizeof news);
    herald->news[0] = '\0';
    pthread_mutex_unlock(&herald->mutex);
    if (news[0] == '\0') {
        return true;
    }
    Answer answer = link_run(link, &(Query){"SELECT pg_notify('steppool', $1)", {news}});
    if (!answer_finish(&answer)) {
        herald_announce(herald, NULL);
        return false;
    }
    return true;
}

static bool receive_news(Herald *herald, Link *link) {
    bool is_connected = PQconsumeInput(link->connection);
    for (PGnotify *notice; (notice = PQnotifies(link->connection)); PQfreemem(notice)) {
        if (notice->be_pid == PQbackendPID(link->connection)) {
            continue;
        }
        char *rest;
        for (char *id = strtok_r(notice->extra, " ", &rest); id; id = strtok_r(NULL, " ", &rest)) {
            tell_subscriber(herald, strcmp(id, EVERYTHING) == 0 ? NULL : id);
        }
    }
    return is_connected;
}

// Returns early when there is something to send or receive, or it is time to stop.
static void rest(Herald *herald, int socket, int64_t millis) {
    struct pollfd sources[] = {{herald->wake_descriptor, POLLIN, 0}, {socket, POLLIN, 0}};
    poll(sources, 2, millis > 0 ? (int)millis : 0);
    eventfd_t ignored;
    eventfd_read(herald->wake_descriptor, &ignored);
}

// Until the link fails or it is time to stop. Saying LISTEN again shows that the link is alive.
static void serve(Herald *herald, Link *link) {
    int64_t recheck_at_millis = 0;
    while (!herald->is_stopping) {
        int64_t now_millis = monotonic_micros() / MICROS_PER_MILLI;
        if (atomic_exchange(&herald->is_recheck_wanted, false) || now_millis >= recheck_at_millis) {
            Answer answer = link_run_script(link, "LISTEN steppool");
            if (!answer_finish(&answer)) {
                return;
            }
            tell_subscriber(herald, NULL);
            recheck_at_millis = now_millis + RECHECK_MILLIS;
        }
        if (!send_news(herald, link) || !receive_news(herald, link)) {
            return;
        }
        poll(NULL, 0, GATHER_MILLIS);
        rest(herald, PQsocket(link->connection), recheck_at_millis - now_millis);
    }
    send_news(herald, link);
}

static void *run(void *argument) {
    Herald *herald = argument;
    while (!herald->is_stopping) {
        Answer failure;
        Link *link = link_open(herald->url, &failure);
        if (link) {
            serve(herald, link);
            link_close(link);
        } else {
            // Links that are already open may work, in a database that takes no more.
            tell_subscriber(herald, NULL);
        }
        rest(herald, -1, 0); // news that could not be sent must not cut the pause short
        if (!herald->is_stopping) {
            rest(herald, -1, RETRY_MILLIS);
        }
    }
    return NULL;
}

static void release(Herald *herald) {
    close(herald->wake_descriptor);
    pthread_mutex_destroy(&herald->mutex);
}

bool herald_start(Herald *herald, const char *url) {
    *herald = (Herald){.url = url, .wake_descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    if (herald->wake_descriptor < 0) {
        return false;
    }
    pthread_mutex_init(&herald->mutex, NULL);
    if (pthread_create(&herald->thread, NULL, run, herald) != 0) {
        release(herald);
        return false;
    }
    return true;
}

void herald_stop(Herald *herald) {
    herald->is_stopping = true;
    eventfd_write(herald->wake_descriptor, 1);
    pthread_join(herald->thread, NULL);
    release(herald);
}
