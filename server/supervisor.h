// The main thread's work once everything has started: accepting connections, timing the
// housekeeping, and draining on a signal.
#ifndef STEPPOOL_SERVER_SUPERVISOR_H
#define STEPPOOL_SERVER_SUPERVISOR_H

#include "server/http/acceptor.h"

// Must not move, and must outlive the scheduler's threads.
typedef struct {
    Http *http;
    Loop loop;
    Acceptor acceptor;
    int signal_fd;
    Watch signalled;
    int signal_count;
    Timer housekeeping_due;
    Job housekeeping;
    atomic_bool is_housekeeping;
} Supervisor;

// Call before any thread starts, so that all of them leave these signals to the supervisor.
void supervisor_block_signals(void);

// Prints the ready line, and serves until SIGTERM or SIGINT; then waits for requests in flight, up
// to a time limit or a second signal. Returns false if it could not begin.
bool supervisor_run(Supervisor *supervisor, Http *http, int listener_fd, const Address *address,
                    int64_t max_connections);

#endif
