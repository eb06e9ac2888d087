// Accepts connections on the main thread, and refuses those past the limit with a clear 503.
#ifndef STEPPOOL_SERVER_HTTP_ACCEPTOR_H
#define STEPPOOL_SERVER_HTTP_ACCEPTOR_H

#include "server/http/http.h"
#include "server/loop.h"

// Must not move.
typedef struct {
    Loop *loop;
    Http *http;
    int fd;
    int spare_fd; // closed for a moment to refuse a client when no other is left; or -1
    int64_t max_connections;
    Watch readable;
    Timer pause;
} Acceptor;

// Borrows the listening socket. Raises the process's limit on open files as far as it may, and
// lowers `max_connections` to fit.
bool acceptor_start(Acceptor *acceptor, Loop *loop, Http *http, int fd, int64_t max_connections);
void acceptor_stop(Acceptor *acceptor);

#endif
