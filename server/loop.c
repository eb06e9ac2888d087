#include "server/loop.h"

#include <assert.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "api/base/clock.h"

enum { EVENTS_AT_ONCE = 64 };

static int compare_timers(const Timer *a, const Timer *b) {
    if (a->key_micros != b->key_micros) {
        return a->key_micros < b->key_micros ? -1 : 1;
    }
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

RB_GENERATE_INTERNAL(TimerTree, Timer, tree, compare_timers, __attribute__((unused)) static)

static void run_posted_jobs(Watch *wakeup) {
    Loop *loop = CONTAINER_OF(wakeup, Loop, wakeup);
    eventfd_t count;
    eventfd_read(loop->wakeup_fd, &count);
    struct JobQueue jobs = STAILQ_HEAD_INITIALIZER(jobs);
    pthread_mutex_lock(&loop->mutex);
    STAILQ_CONCAT(&jobs, &loop->posted);
    pthread_mutex_unlock(&loop->mutex);
    for (Job *job; (job = STAILQ_FIRST(&jobs));) {
        STAILQ_REMOVE_HEAD(&jobs, link);
        job->run(job);
    }
}

// The wake-up is sent under the mutex: once the job has run, the loop may be closed.
void loop_post(Loop *loop, Job *job) {
    assert(job->run);
    pthread_mutex_lock(&loop->mutex);
    if (STAILQ_EMPTY(&loop->posted)) {
        eventfd_write(loop->wakeup_fd, 1);
    }
    STAILQ_INSERT_TAIL(&loop->posted, job, link);
    pthread_mutex_unlock(&loop->mutex);
}

bool loop_open(Loop *loop) {
    *loop = (Loop){
        .epoll_fd = epoll_create1(EPOLL_CLOEXEC),
        .wakeup_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
        .wakeup = {run_posted_jobs},
    };
    pthread_mutex_init(&loop->mutex, NULL);
    STAILQ_INIT(&loop->posted);
    return loop_watch(loop, loop->wakeup_fd, EPOLLIN, &loop->wakeup);
}

static void fire_timers(Loop *loop, int64_t now) {
    for (Timer *timer; (timer = RB_MIN(TimerTree, &loop->timers)) && timer->key_micros <= now;) {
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
    close(loop->wakeup_fd);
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
    assert(timer->fire && due_micros > 0);
    if (timer->due_micros == 0 || due_micros < timer->key_micros) {
        loop_cancel_timer(loop, timer);
        timer->key_micros = due_micros;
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
        int64_t micros = first->key_micros - monotonic_micros();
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
