#include "server/supervisor.h"

#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "api/base/clock.h"
#include "api/executors/pipeline/housekeeping.h"
#include "server/log.h"

// Container runtimes kill after 10 seconds.
enum { DRAIN_SECONDS = 8, DRAIN_POLL_MILLIS = 5 };

static sigset_t stop_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    return signals;
}

void supervisor_block_signals(void) {
    sigset_t signals = stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    // A client that left and a file at its size limit are errors to handle, not reasons to die.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static void on_signal(Watch *watch) {
    Supervisor *supervisor = CONTAINER_OF(watch, Supervisor, signalled);
    struct signalfd_siginfo info;
    supervisor->signal_count += read(supervisor->signal_fd, &info, sizeof info) == sizeof info;
}

static void run_housekeeping(Job *job) {
    Supervisor *supervisor = CONTAINER_OF(job, Supervisor, housekeeping);
    housekeeping_run(&supervisor->http->service->registry, monotonic_micros());
    supervisor->is_housekeeping = false;
}

static void plan_housekeeping(Supervisor *supervisor) {
    int64_t period = housekeeping_period_micros(&supervisor->http->service->registry);
    if (period > 0) {
        loop_set_timer(&supervisor->loop, &supervisor->housekeeping_due,
                       monotonic_micros() + period);
    }
}

static void on_housekeeping_due(Timer *timer) {
    Supervisor *supervisor = CONTAINER_OF(timer, Supervisor, housekeeping_due);
    Scheduler *scheduler = supervisor->http->service->scheduler;
    if (!atomic_exchange(&supervisor->is_housekeeping, true)) {
        scheduler->schedule(scheduler, WORK_STORE, &supervisor->housekeeping);
    }
    plan_housekeeping(supervisor);
}

static void serve_until_signal(Supervisor *supervisor, const Address *address) {
    char text[ADDRESS_TEXT_SIZE];
    address_format(address, text);
    printf("listening on http://%s\n", text);
    fflush(stdout);
    plan_housekeeping(supervisor);
    while (supervisor->signal_count == 0) {
        loop_run_once(&supervisor->loop, -1);
    }
    loop_cancel_timer(&supervisor->loop, &supervisor->housekeeping_due);
}

// Connections are still accepted meanwhile, so that a load balancer's check gets its 503.
static void drain(Supervisor *supervisor) {
    Http *http = supervisor->http;
    http_drain(http);
    log_info("shutting down, with %d requests in flight", http->requests_in_flight);
    int64_t deadline = monotonic_micros() + DRAIN_SECONDS * MICROS_PER_SECOND;
    while (http->requests_in_flight > 0 && supervisor->signal_count < 2 &&
           monotonic_micros() < deadline) {
        loop_run_once(&supervisor->loop, DRAIN_POLL_MILLIS);
    }
    int unfinished = http->requests_in_flight;
    if (unfinished > 0) {
        log_info("cutting off %d requests", unfinished);
    }
}

bool supervisor_run(Supervisor *supervisor, Http *http, int listener_fd, const Address *address,
                    int64_t max_connections) {
    sigset_t signals = stop_signals();
    *supervisor = (Supervisor){
        .http = http,
        .signal_fd = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC),
        .signalled = {on_signal},
        .housekeeping_due.fire = on_housekeeping_due,
        .housekeeping.run = run_housekeeping,
    };
    Loop *loop = &supervisor->loop;
    bool began = loop_open(loop) &&
                 loop_watch(loop, supervisor->signal_fd, EPOLLIN, &supervisor->signalled) &&
                 acceptor_start(&supervisor->acceptor, loop, http, listener_fd, max_connections);
    if (began) {
        serve_until_signal(supervisor, address);
        drain(supervisor);
        acceptor_stop(&supervisor->acceptor);
    }
    loop_close(loop);
    close(supervisor->signal_fd);
    return began;
}
