#include "server/http/acceptor.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "api/base/clock.h"
#include "server/http/lingering_close.h"
#include "server/log.h"

enum {
    RESERVED_FILES = 256, // for the store, the loops and lingering sockets
    ALWAYS_ADMITTED = 64, // so that someone can still delete when memory is spent
    ACCEPTS_AT_ONCE = 64,
    PAUSE_MILLIS = 100,
};

static bool check_room(const Acceptor *acceptor, Problem *problem) {
    const Service *service = acceptor->http->service;
    int64_t open = service->metrics.connections;
    if (open >= acceptor->max_connections) {
        return problem_set(problem, PROBLEM_BUSY, NULL,
                           "%" PRId64
                           " connections are open, the limit. Retry, or raise --max-connections.",
                           acceptor->max_connections);
    }
    size_t most_bytes = budget_ceiling(&service->budget, SPEND_ON_CONNECTIONS);
    if (open >= ALWAYS_ADMITTED && service->budget.used >= most_bytes) {
        return problem_set(
            problem, PROBLEM_BUSY, NULL,
            "There is no memory for another connection. Retry, or raise --max-memory.");
    }
    return true;
}

// A new socket's buffer always has room for this, so it is written without waiting for a request.
static void send_refusal(Acceptor *acceptor, int fd, const Problem *problem) {
    Service *service = acceptor->http->service;
    Buffer body = {.allocator = service->budget.source};
    Buffer response = {.allocator = service->budget.source};
    problem_render(problem, &body);
    const char *json = buffer_string(&body);
    buffer_printf(&response,
                  "HTTP/1.1 503 Service Unavailable\r\nContent-Type: application/problem+json\r\n"
                  "Content-Length: %zu\r\nRetry-After: 1\r\nConnection: close\r\n\r\n%s\n",
                  json ? body.length + 1 : 1, json ? json : "");
    http_metrics_count_request(&service->metrics, NULL, problem_status(problem->code), 0);
    send(fd, response.bytes, response.length, MSG_NOSIGNAL);
    shutdown(fd, SHUT_WR);
    buffer_free(&body);
    buffer_free(&response);
}

// When accepting fails, the listener stays readable, and watching it would spin.
static void pause_accepting(Acceptor *acceptor) {
    loop_unwatch(acceptor->loop, acceptor->fd);
    loop_set_timer(acceptor->loop, &acceptor->pause,
                   monotonic_micros() + PAUSE_MILLIS * MICROS_PER_MILLI);
}

static void end_pause(Timer *timer) {
    Acceptor *acceptor = CONTAINER_OF(timer, Acceptor, pause);
    if (!loop_watch(acceptor->loop, acceptor->fd, EPOLLIN, &acceptor->readable)) {
        pause_accepting(acceptor);
    }
}

static void keep_spare_descriptor(Acceptor *acceptor) {
    if (acceptor->spare_fd < 0) {
        acceptor->spare_fd = eventfd(0, EFD_CLOEXEC);
    }
}

// With no descriptor to accept it, a client would wait in the listener's queue and hear nothing.
// Returns false, with errno set, if no client was accepted.
static bool refuse_with_spare_descriptor(Acceptor *acceptor) {
    close(acceptor->spare_fd);
    acceptor->spare_fd = -1;
    int fd = accept4(acceptor->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    int cause = errno;
    if (fd >= 0) {
        Problem problem;
        problem_set(&problem, PROBLEM_BUSY, NULL,
                    "The server has no file descriptor left. Retry, or raise its limit on open "
                    "files.");
        send_refusal(acceptor, fd, &problem);
        recv(fd, NULL, INT32_MAX, MSG_TRUNC); // unread input would make closing a reset
        close(fd);
    }
    keep_spare_descriptor(acceptor);
    errno = cause;
    return fd >= 0;
}

static void accept_waiting(Watch *watch) {
    Acceptor *acceptor = CONTAINER_OF(watch, Acceptor, readable);
    keep_spare_descriptor(acceptor);
    for (int i = 0; i < ACCEPTS_AT_ONCE; i++) {
        Address peer = {.length = sizeof peer.storage};
        int fd = accept4(acceptor->fd, (struct sockaddr *)&peer.storage, &peer.length,
                         SOCK_NONBLOCK | SOCK_CLOEXEC);
        bool lacks_descriptor = fd < 0 && (errno == EMFILE || errno == ENFILE);
        if (lacks_descriptor && acceptor->spare_fd >= 0 && refuse_with_spare_descriptor(acceptor)) {
            continue;
        }
        if (fd < 0) {
            if (errno != EAGAIN && errno != ECONNABORTED) {
                pause_accepting(acceptor);
            }
            return;
        }
        Problem problem;
        if (check_room(acceptor, &problem)) {
            http_adopt(acceptor->http, fd, &peer);
        } else {
            send_refusal(acceptor, fd, &problem);
            lingering_close_start(acceptor->loop, fd);
        }
    }
}

static int64_t fit_to_file_limit(int64_t wanted) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) {
        return wanted;
    }
    struct rlimit raised = {files.rlim_max, files.rlim_max};
    rlim_t limit = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? files.rlim_max : files.rlim_cur;
    rlim_t room = limit - (limit / 2 < RESERVED_FILES ? limit / 2 : RESERVED_FILES);
    if (room >= (rlim_t)wanted) {
        return wanted;
    }
    log_info("the limit on open files allows only %" PRId64 " connections", (int64_t)room);
    return (int64_t)room;
}

bool acceptor_start(Acceptor *acceptor, Loop *loop, Http *http, int fd, int64_t max_connections) {
    *acceptor = (Acceptor){
        .loop = loop,
        .http = http,
        .fd = fd,
        .spare_fd = -1,
        .max_connections = fit_to_file_limit(max_connections),
        .readable = {accept_waiting},
        .pause = {.fire = end_pause},
    };
    if (!loop_watch(loop, fd, EPOLLIN, &acceptor->readable)) {
        return false;
    }
    keep_spare_descriptor(acceptor);
    return true;
}

void acceptor_stop(Acceptor *acceptor) {
    loop_cancel_timer(acceptor->loop, &acceptor->pause);
    loop_unwatch(acceptor->loop, acceptor->fd);
    if (acceptor->spare_fd >= 0) {
        close(acceptor->spare_fd);
    }
}
