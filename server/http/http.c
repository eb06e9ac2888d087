#include <limits.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "api/executors/pipeline/pipeline.h"
#include "server/http/connection.h"

static void on_connection(void *thread, struct MHD_Connection *mhd, void **connection,
                          enum MHD_ConnectionNotificationCode code) {
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *connection = connection_new(thread, mhd);
    } else if (*connection) {
        connection_free(*connection);
    }
}

// The only place where the target can be had as it was sent.
static void *on_request_line(void *thread, const char *target, struct MHD_Connection *mhd) {
    (void)thread;
    Connection *connection =
        MHD_get_connection_info(mhd, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    return connection && connection_begin(connection, target ? target : "") ? connection : NULL;
}

static enum MHD_Result on_request(void *thread, struct MHD_Connection *mhd, const char *path,
                                  const char *method, const char *version, const char *body,
                                  size_t *body_length, void **connection) {
    (void)thread;
    (void)mhd;
    (void)version;
    bool goes_on = *connection && connection_advance(*connection, method, path, body, body_length);
    return goes_on ? MHD_YES : MHD_NO;
}

static void on_request_end(void *thread, struct MHD_Connection *mhd, void **connection,
                           enum MHD_RequestTerminationCode code) {
    (void)thread;
    (void)mhd;
    (void)code;
    if (*connection) {
        connection_end(*connection);
    }
}

// The API decodes the target itself, and the log should show the path as it came.
static size_t leave_escaped(void *thread, struct MHD_Connection *mhd, char *text) {
    (void)thread;
    (void)mhd;
    return strlen(text);
}

// The library's own epoll loop can stall when exactly 128 or 256 connections become ready at once,
// so it gets no thread: we wait on its descriptor, and it only ever polls.
static void *run(void *context) {
    HttpThread *thread = context;
    while (!thread->is_stopping || !LIST_EMPTY(&thread->connections)) {
        MHD_UNSIGNED_LONG_LONG millis;
        bool has_timeout = MHD_get_timeout(thread->daemon, &millis) == MHD_YES;
        loop_run_once(&thread->loop, has_timeout ? (int64_t)millis : -1);
        MHD_run(thread->daemon);
    }
    return NULL;
}

static void drain_thread(Job *job) {
    Connection *connection;
    LIST_FOREACH (connection, &CONTAINER_OF(job, HttpThread, drain)->connections, link) {
        connection_interrupt(connection, INTERRUPT_DRAINING);
    }
}

static void stop_thread(Job *job) {
    HttpThread *thread = CONTAINER_OF(job, HttpThread, stop);
    thread->is_stopping = true;
    Connection *connection;
    LIST_FOREACH (connection, &thread->connections, link) {
        connection_cut(connection);
    }
}

static struct MHD_Daemon *start_daemon(HttpThread *thread) {
    // clang-format off
    return MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
        on_request, thread,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, thread,
        MHD_OPTION_URI_LOG_CALLBACK, on_request_line, thread,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, thread,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_escaped, thread,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BUFFER_BYTES,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)thread->http->timeout_seconds,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX, // the acceptor keeps the real limit
        MHD_OPTION_END);
    // clang-format on
}

static void close_thread(HttpThread *thread) {
    if (thread->daemon) {
        MHD_stop_daemon(thread->daemon);
    }
    loop_close(&thread->loop);
}

static bool start_thread(HttpThread *thread, Http *http) {
    *thread = (HttpThread){.http = http, .drain.run = drain_thread, .stop.run = stop_thread};
    bool started =
        loop_open(&thread->loop) && (thread->daemon = start_daemon(thread)) &&
        loop_watch(&thread->loop,
                   MHD_get_daemon_info(thread->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, EPOLLIN,
                   &thread->daemon_watch) &&
        pthread_create(&thread->thread, NULL, run, thread) == 0;
    if (!started) {
        close_thread(thread);
    }
    return started;
}

bool http_start(Http *http, size_t thread_count) {
    http->threads = calloc(thread_count, sizeof *http->threads);
    while (http->threads && http->thread_count < thread_count &&
           start_thread(&http->threads[http->thread_count], http)) {
        http->thread_count++;
    }
    return http->thread_count == thread_count;
}

// A socket on its way to an HTTP thread. It counts as a connection already.
typedef struct {
    Job job;
    HttpThread *thread;
    int fd;
    Address peer;
} AcceptedSocket;

static void add_connection(Job *job) {
    AcceptedSocket *accepted = CONTAINER_OF(job, AcceptedSocket, job);
    HttpThread *thread = accepted->thread;
    thread->has_counted_socket = true;
    MHD_add_connection(thread->daemon, accepted->fd, (struct sockaddr *)&accepted->peer.storage,
                       accepted->peer.length); // closes the socket if it fails
    if (thread->has_counted_socket) {
        connection_count_closed(thread->http->service);
    }
    thread->has_counted_socket = false;
    free(accepted);
}

void http_adopt(Http *http, int fd, const Address *peer) {
    AcceptedSocket *accepted = malloc(sizeof *accepted);
    if (!accepted) {
        close(fd);
        return;
    }
    HttpThread *thread = &http->threads[http->next_thread++ % http->thread_count];
    *accepted = (AcceptedSocket){{.run = add_connection}, thread, fd, *peer};
    connection_count_opened(http->service);
    loop_post(&thread->loop, &accepted->job);
}

void http_drain(Http *http) {
    http->draining = true;
    for (size_t i = 0; i < http->thread_count; i++) {
        loop_post(&http->threads[i].loop, &http->threads[i].drain);
    }
}

void http_stop(Http *http) {
    pipeline_stop(&http->service->registry);
    for (size_t i = 0; i < http->thread_count; i++) {
        loop_post(&http->threads[i].loop, &http->threads[i].stop);
    }
    for (size_t i = 0; i < http->thread_count; i++) {
        pthread_join(http->threads[i].thread, NULL);
        close_thread(&http->threads[i]);
    }
    free(http->threads);
}
