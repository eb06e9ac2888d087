#include "server/http/lingering_close.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "api/base/clock.h"

enum { MAX_CLOSING_SOCKETS = 64, MAX_WAIT_SECONDS = 10, DROP_BYTES = 64 << 10 };

typedef struct {
    Loop *loop;
    int fd;
    Watch readable;
    Timer time_up;
} ClosingSocket;

// Descriptors are limited for the whole process, so this count is too.
static atomic_int closing_count;

static void finish(ClosingSocket *closing) {
    loop_unwatch(closing->loop, closing->fd);
    loop_cancel_timer(closing->loop, &closing->time_up);
    close(closing->fd);
    free(closing);
    closing_count--;
}

static void on_time_up(Timer *timer) {
    finish(CONTAINER_OF(timer, ClosingSocket, time_up));
}

static void on_readable(Watch *watch) {
    ClosingSocket *closing = CONTAINER_OF(watch, ClosingSocket, readable);
    char dropped[DROP_BYTES];
    ssize_t count = recv(closing->fd, dropped, sizeof dropped, MSG_DONTWAIT);
    if (count == 0 || (count < 0 && errno != EAGAIN)) {
        finish(closing);
    }
}

void lingering_close_start(Loop *loop, int fd) {
    ClosingSocket *closing = closing_count < MAX_CLOSING_SOCKETS ? malloc(sizeof *closing) : NULL;
    if (!closing) {
        close(fd);
        return;
    }
    closing_count++;
    *closing = (ClosingSocket){loop, fd, {on_readable}, {.fire = on_time_up}};
    loop_set_timer(loop, &closing->time_up,
                   monotonic_micros() + MAX_WAIT_SECONDS * MICROS_PER_SECOND);
    if (!loop_watch(loop, fd, EPOLLIN, &closing->readable)) {
        finish(closing);
    }
}
