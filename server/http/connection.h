// One client's connection and the request on it. It belongs to its HTTP thread; other threads only
// post its `resumption`. If the API does not answer at once, the connection is suspended until it
// does. This header is shared by the files that use libmicrohttpd.
#ifndef STEPPOOL_SERVER_HTTP_CONNECTION_H
#define STEPPOOL_SERVER_HTTP_CONNECTION_H

#include <microhttpd.h>

#include "server/http/http.h"
#include "server/loop.h"

// libmicrohttpd's buffer for each connection, which also bounds a request's headers. It is cleared
// for every request, so half the default is 5% quicker.
enum { CONNECTION_BUFFER_BYTES = 16 << 10 };

typedef enum {
    CONNECTION_IDLE,      // between requests, or reading the next one's headers
    CONNECTION_RECEIVING, // the request is open
    CONNECTION_ANSWERING, // it has been dispatched
} ConnectionState;

typedef struct Connection {
    HttpThread *thread;
    LIST_ENTRY(Connection) link;
    struct MHD_Connection *mhd;
    int fd;
    ConnectionState state;
    bool is_with_api;
    bool is_suspended;
    bool is_in_flight;
    Timer timer; // a time limit on the client or, while suspended, on the request's waiting
    Watch hang_up;
    int64_t hung_up_at_micros;
    Timer hang_up_timer; // repeats the hang-up until the connection has ended
    Job resumption;
    char *target;
    const char *path;
    Caller caller;
    size_t streamed_bytes; // of the current piece
    Request request;
} Connection;

struct HttpThread {
    Http *http;
    pthread_t thread;
    Loop loop;
    struct MHD_Daemon *daemon;
    Watch daemon_watch;
    LIST_HEAD(, Connection) connections;
    bool has_counted_socket; // the socket that is being added counts as a connection already
    Job drain;
    Job stop;
    bool is_stopping;
};

// connection.c

// A connection counts against the limits on connections and on memory.
void connection_count_opened(Service *service);
void connection_count_closed(Service *service);

// Returns NULL when memory runs out.
Connection *connection_new(HttpThread *thread, struct MHD_Connection *mhd);
void connection_free(Connection *connection);

// The life of a request, in the order in which libmicrohttpd tells of it.
bool connection_begin(Connection *connection, const char *target);
bool connection_advance(Connection *connection, const char *method, const char *path,
                        const char *body, size_t *body_length);
// A content reader: the next bytes of a reply that continues. `context` is the connection.
ssize_t connection_stream(void *context, uint64_t position, char *buffer, size_t room);
void connection_end(Connection *connection);

void connection_interrupt(Connection *connection, Interruption interruption);
// Has libmicrohttpd find the socket dead, and so close the connection in its usual way.
void connection_cut(Connection *connection);

// admission.c

// Opens the request and checks whether it may go on. Returns true if the reply must be sent now,
// without reading the body.
bool admission_open_request(Connection *connection, const char *method,
                            void (*ready)(Request *request));
bool admission_is_preflight(const Connection *connection);

// response.c

// Queues the request's reply, and logs it.
bool response_send(Connection *connection);
bool response_send_preflight(Connection *connection);

#endif
