#include "server/linger.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "api/base/clock.h"

enum { MAX_LINGERERS = 64, LINGER_SECONDS = 10, DROP_BYTES = 64 << 10 };

typedef struct {
    Loop *loop;
    int fd;
    Watch readable;
    Timer time_up;
} Lingerer;

// Descriptors are limited for the whole process, so this count is too.
static atomic_int lingerer_count;

static void finish(Lingerer *lingerer) {
    loop_unwatch(lingerer->loop, lingerer->fd);
    loop_cancel_timer(lingerer->loop, &lingerer->time_up);
    close(lingerer->fd);
    free(lingerer);
    lingerer_count--;
}

static void on_time_up(Timer *timer) {
    finish(CONTAINER_OF(timer, Lingerer, time_up));
}

static void on_readable(Watch *watch) {
    Lingerer *lingerer = CONTAINER_OF(watch, Lingerer, readable);
    char dropped[DROP_BYTES];
    ssize_t count = recv(lingerer->fd, dropped, sizeof dropped, MSG_DONTWAIT);
    if (count == 0 || (count < 0 && errno != EAGAIN)) {
        finish(lingerer);
    }
}

void linger_and_close(Loop *loop, int fd) {
    Lingerer *lingerer = lingerer_count < MAX_LINGERERS ? malloc(sizeof *lingerer) : NULL;
    if (!lingerer) {
        close(fd);
        return;
    }
    lingerer_count++;
    *lingerer = (Lingerer){loop, fd, {on_readable}, {.fire = on_time_up}};
    loop_set_timer(loop, &lingerer->time_up,
                   monotonic_micros() + LINGER_SECONDS * MICROS_PER_SECOND);
    if (!loop_watch(loop, fd, EPOLLIN, &lingerer->readable)) {
        finish(lingerer);
    }
}
