#include "server/loop.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "api/base/clock.h"

enum { EVENTS_AT_ONCE = 64 };

static int compare_timers(const Timer *a, const Timer *b) {
    if (a->filed_micros != b->filed_micros) {
        return a->filed_micros < b->filed_micros ? -1 : 1;
    }
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

RB_GENERATE_INTERNAL(TimerTree, Timer, tree, compare_timers, __attribute__((unused)) static)

static void read_mail(Watch *bell) {
    Loop *loop = CONTAINER_OF(bell, Loop, bell);
    eventfd_t rings;
    eventfd_read(loop->bell_fd, &rings);
    struct JobQueue mail = STAILQ_HEAD_INITIALIZER(mail);
    pthread_mutex_lock(&loop->mutex);
    STAILQ_CONCAT(&mail, &loop->mail);
    pthread_mutex_unlock(&loop->mutex);
    for (Job *job; (job = STAILQ_FIRST(&mail));) {
        STAILQ_REMOVE_HEAD(&mail, link);
        job->run(job);
    }
}

// The bell rings under the mutex: once the job has run, the loop may be closed.
void loop_post(Loop *loop, Job *job) {
    pthread_mutex_lock(&loop->mutex);
    if (STAILQ_EMPTY(&loop->mail)) {
        eventfd_write(loop->bell_fd, 1);
    }
    STAILQ_INSERT_TAIL(&loop->mail, job, link);
    pthread_mutex_unlock(&loop->mutex);
}

bool loop_open(Loop *loop) {
    *loop = (Loop){
        .epoll_fd = epoll_create1(EPOLL_CLOEXEC),
        .bell_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
        .bell = {read_mail},
    };
    pthread_mutex_init(&loop->mutex, NULL);
    STAILQ_INIT(&loop->mail);
    return loop_watch(loop, loop->bell_fd, EPOLLIN, &loop->bell);
}

static void fire_timers(Loop *loop, int64_t now) {
    for (Timer *timer; (timer = RB_MIN(TimerTree, &loop->timers)) && timer->filed_micros <= now;) {
        int64_t due_micros = timer->due_micros;
        loop_cancel_timer(loop, timer);
        if (due_micros <= now) {
            timer->fire(timer);
        } else {
            loop_set_timer(loop, timer, due_micros);
        }
    }
}

void loop_close(Loop *loop) {
    fire_timers(loop, INT64_MAX);
    close(loop->bell_fd);
    close(loop->epoll_fd);
    pthread_mutex_destroy(&loop->mutex);
}

bool loop_watch(Loop *loop, int fd, uint32_t epoll_events, Watch *watch) {
    struct epoll_event event = {epoll_events, {.ptr = watch}};
    return epoll_ctl(loop->epoll_fd, EPOLL_CTL_ADD, fd, &event) == 0;
}

void loop_unwatch(Loop *loop, int fd) {
    epoll_ctl(loop->epoll_fd, EPOLL_CTL_DEL, fd, NULL);
}

// Each request puts its connection's timer off several times, which leaves the tree alone.
void loop_set_timer(Loop *loop, Timer *timer, int64_t due_micros) {
    if (timer->due_micros == 0 || due_micros < timer->filed_micros) {
        loop_cancel_timer(loop, timer);
        timer->filed_micros = due_micros;
        RB_INSERT(TimerTree, &loop->timers, timer);
    }
    timer->due_micros = due_micros;
}

void loop_cancel_timer(Loop *loop, Timer *timer) {
    if (timer->due_micros != 0) {
        RB_REMOVE(TimerTree, &loop->timers, timer);
        timer->due_micros = 0;
    }
}

static int wait_millis(Loop *loop, int64_t limit) {
    const Timer *first = RB_MIN(TimerTree, &loop->timers);
    if (first) {
        int64_t micros = first->filed_micros - monotonic_micros();
        int64_t millis = micros > 0 ? (micros + MICROS_PER_MILLI - 1) / MICROS_PER_MILLI : 0;
        limit = limit < 0 || millis < limit ? millis : limit;
    }
    return limit < INT32_MAX ? (int)limit : INT32_MAX;
}

void loop_run_once(Loop *loop, int64_t max_wait_millis) {
    struct epoll_event events[EVENTS_AT_ONCE];
    int count =
        epoll_wait(loop->epoll_fd, events, EVENTS_AT_ONCE, wait_millis(loop, max_wait_millis));
    for (int i = 0; i < count; i++) {
        Watch *watch = events[i].data.ptr;
        if (watch->fire) {
            watch->fire(watch);
        }
    }
    fire_timers(loop, monotonic_micros());
}
