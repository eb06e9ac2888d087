// HTTP, on libmicrohttpd, which no file outside this folder includes. Each HTTP thread drives a
// daemon of its own and never blocks: a request that must wait is suspended, and holds no thread.
// These functions are for the main thread.
#ifndef STEPPOOL_SERVER_HTTP_HTTP_H
#define STEPPOOL_SERVER_HTTP_HTTP_H

#include "server/http/access.h"
#include "server/http/listener.h"

typedef struct HttpThread HttpThread;

// Must not move. The caller fills in the first part.
typedef struct {
    Service *service;
    const AccessPolicy *access;
    int64_t timeout_seconds;
    bool access_log;

    HttpThread *threads;
    size_t thread_count;
    size_t next_thread;
    atomic_bool draining;
    atomic_int requests_in_flight; // not counting those refused while draining
} Http;

// Call http_stop even if this fails.
bool http_start(Http *http, size_t thread_count);

// Takes over an accepted socket.
void http_adopt(Http *http, int fd, const Address *peer);

// From now on new requests get a 503, and long polls and streams end.
void http_drain(Http *http);

// Cuts every connection, waits until the API has let go of each request, and ends the threads.
void http_stop(Http *http);

#endif
