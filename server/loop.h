// An event loop: descriptors, timers, and jobs that other threads post. All but loop_post is for
// the loop's own thread. Watches, timers and jobs are embedded in their owners.
#ifndef STEPPOOL_SERVER_LOOP_H
#define STEPPOOL_SERVER_LOOP_H

#include <bsd/sys/tree.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#include "api/base/scheduler.h"

// `fire` may be NULL, to only wake the loop. It may free its own watch, but no other.
typedef struct Watch {
    void (*fire)(struct Watch *watch);
} Watch;

typedef struct Timer {
    void (*fire)(struct Timer *timer);
    int64_t due_micros; // 0 when it is not set
    int64_t key_micros; // its place in the tree, which lags behind when it is put off
    RB_ENTRY(Timer) tree;
} Timer;

RB_HEAD(TimerTree, Timer);

// Must not move.
typedef struct {
    int epoll_fd;
    int wakeup_fd;
    Watch wakeup;
    struct TimerTree timers;
    pthread_mutex_t mutex; // guards `posted`
    struct JobQueue posted;
} Loop;

bool loop_open(Loop *loop);
// Fires the timers that are still set, so that their owners can free themselves.
void loop_close(Loop *loop);

bool loop_watch(Loop *loop, int fd, uint32_t epoll_events, Watch *watch);
void loop_unwatch(Loop *loop, int fd);

// Sets or moves the timer, by monotonic_micros.
void loop_set_timer(Loop *loop, Timer *timer, int64_t due_micros);
void loop_cancel_timer(Loop *loop, Timer *timer);

// Has the loop's thread run the job. Thread-safe.
void loop_post(Loop *loop, Job *job);

// Waits until something is due, or for at most that long (-1 for no limit), and runs what is.
void loop_run_once(Loop *loop, int64_t max_wait_millis);

#endif
