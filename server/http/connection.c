#include "server/http/connection.h"

#include <assert.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/epoll.h>

#include "api/base/clock.h"
#include "core/base/minmax.h"
#include "server/http/lingering_close.h"

// A client must keep up 16 KB a second on average, so that a trickle cannot hold memory for ever.
enum { MICROS_PER_BYTE = 62 };

enum { CONNECTION_BYTES = sizeof(Connection) + CONNECTION_BUFFER_BYTES };

// The connection for which this thread is inside a call to the API.
static _Thread_local Connection *calling;

static Loop *loop_of(const Connection *connection) {
    return &connection->thread->loop;
}

static int64_t timeout_micros(const Connection *connection) {
    return connection->thread->http->timeout_seconds * MICROS_PER_SECOND;
}

// Gives the client the usual time, and what moving that many bytes may take.
static void allow_time(Connection *connection, size_t bytes) {
    int64_t micros = timeout_micros(connection) + (int64_t)bytes * MICROS_PER_BYTE;
    loop_set_timer(loop_of(connection), &connection->timer, monotonic_micros() + micros);
}

static void credit_upload(Connection *connection, size_t bytes) {
    int64_t earned = connection->timer.due_micros + (int64_t)bytes * MICROS_PER_BYTE;
    int64_t most = monotonic_micros() + timeout_micros(connection);
    loop_set_timer(loop_of(connection), &connection->timer, min_of(earned, most));
}

void connection_interrupt(Connection *connection, Interruption interruption) {
    if (connection->state != CONNECTION_IDLE) {
        request_interrupt(&connection->request, interruption);
    }
}

void connection_cut(Connection *connection) {
    connection_interrupt(connection, INTERRUPT_GONE);
    shutdown(connection->fd, SHUT_RDWR);
}

static void on_timer(Timer *timer) {
    Connection *connection = CONTAINER_OF(timer, Connection, timer);
    if (connection->is_suspended) {
        connection_interrupt(connection, INTERRUPT_TIME_UP);
    } else {
        connection_cut(connection);
    }
}

// libmicrohttpd misses a hang-up while the connection is suspended, and also one that comes along
// with the last bytes: after a short read it waits for a new event, which shutdown provides. What
// the client has sent is still served, so this repeats, ever more slowly, until that is done.
static void repeat_hang_up(Timer *timer) {
    Connection *connection = CONTAINER_OF(timer, Connection, hang_up_timer);
    if (connection->state != CONNECTION_IDLE && connection->request.may_take_long) {
        connection_interrupt(connection, INTERRUPT_GONE);
    }
    shutdown(connection->fd, SHUT_RD);
    int64_t now = monotonic_micros();
    loop_set_timer(loop_of(connection), timer, now + (now - connection->hung_up_at_micros));
}

static void on_hang_up(Watch *watch) {
    Connection *connection = CONTAINER_OF(watch, Connection, hang_up);
    connection->hung_up_at_micros = monotonic_micros();
    loop_set_timer(loop_of(connection), &connection->hang_up_timer,
                   connection->hung_up_at_micros + MICROS_PER_MILLI);
}

// The one place where a connection is resumed. It runs on the connection's own thread, and so
// never before the suspension.
static void resume(Job *job) {
    Connection *connection = CONTAINER_OF(job, Connection, resumption);
    assert(connection->is_suspended);
    connection->is_with_api = connection->is_suspended = false;
    allow_time(connection, 0);
    MHD_resume_connection(connection->mhd);
}

static void on_ready(Request *request) {
    Connection *connection = CONTAINER_OF(request, Connection, request);
    if (connection == calling) {
        connection->is_with_api = false;
    } else {
        loop_post(loop_of(connection), &connection->resumption);
    }
}

// libmicrohttpd does not time a suspended connection.
static void suspend(Connection *connection) {
    const Request *request = &connection->request;
    Loop *loop = loop_of(connection);
    connection->is_suspended = true;
    MHD_suspend_connection(connection->mhd);
    loop_cancel_timer(loop, &connection->timer);
    if (request->wait_millis > 0) {
        int64_t due = monotonic_micros() + request->wait_millis * MICROS_PER_MILLI;
        loop_set_timer(loop, &connection->timer, due);
    }
}

static void enter_api(Connection *connection) {
    assert(!connection->is_with_api);
    connection->is_with_api = true;
    calling = connection;
}

// Returns whether the API has given the request back already.
static bool leave_api(Connection *connection) {
    calling = NULL;
    if (connection->is_with_api) {
        suspend(connection);
    }
    return !connection->is_with_api;
}

static bool dispatch(Connection *connection) {
    connection->streamed_bytes = 0;
    enter_api(connection);
    request_dispatch(&connection->request);
    return leave_api(connection);
}

// No reply can be queued in mid-upload, so an unwanted body is dropped to its end. It earns time
// only if it is known to have an end.
static void receive(Connection *connection, const char *bytes, size_t length) {
    bool is_wanted = !connection->request.problem.code && !admission_is_preflight(connection);
    if (is_wanted || connection->request.head.content_length > 0) {
        credit_upload(connection, length);
    }
    if (!is_wanted) {
        return;
    }
    enter_api(connection);
    if (request_receive(&connection->request, bytes, length)) {
        connection->is_with_api = false;
    }
    leave_api(connection);
}

static bool send_answer(Connection *connection) {
    const Reply *reply = &connection->request.reply;
    allow_time(connection, reply->asset ? reply->asset->length : reply->body.length);
    return response_send(connection);
}

static bool answer(Connection *connection) {
    connection->state = CONNECTION_ANSWERING;
    if (admission_is_preflight(connection) && !connection->request.problem.code) {
        return response_send_preflight(connection);
    }
    if (!dispatch(connection)) {
        return true; // suspended; the reply is sent when it is resumed
    }
    return send_answer(connection);
}

static bool open_request(Connection *connection, const char *method) {
    bool answers_early = admission_open_request(connection, method, on_ready);
    connection->state = CONNECTION_RECEIVING;
    allow_time(connection, 0);
    if (!answers_early) {
        return true;
    }
    lingering_close_start(loop_of(connection), fcntl(connection->fd, F_DUPFD_CLOEXEC, 0));
    return answer(connection);
}

bool connection_begin(Connection *connection, const char *target) {
    free(connection->target);
    connection->target = strdup(target);
    return connection->target != NULL;
}

bool connection_advance(Connection *connection, const char *method, const char *path,
                        const char *body, size_t *body_length) {
    if (connection->is_suspended) {
        return true; // further chunks of a body may be offered even so; they are offered again
    }
    if (connection->state == CONNECTION_IDLE) {
        connection->path = path;
        return open_request(connection, method);
    }
    if (*body_length > 0) {
        receive(connection, body, *body_length);
        *body_length = 0;
        return true;
    }
    return connection->state == CONNECTION_RECEIVING ? answer(connection) : send_answer(connection);
}

// Returning 0 without suspending would spin.
ssize_t connection_stream(void *context, uint64_t position, char *buffer, size_t room) {
    (void)position;
    Connection *connection = context;
    const Reply *reply = &connection->request.reply;
    while (!connection->is_suspended && connection->streamed_bytes == reply->body.length) {
        if (!reply->continues) {
            return MHD_CONTENT_READER_END_OF_STREAM;
        }
        dispatch(connection);
    }
    if (connection->is_suspended) {
        return 0;
    }
    size_t left = reply->body.length - connection->streamed_bytes;
    size_t count = left < room ? left : room;
    memcpy(buffer, reply->body.bytes + connection->streamed_bytes, count);
    connection->streamed_bytes += count;
    allow_time(connection, count);
    return (ssize_t)count;
}

void connection_end(Connection *connection) {
    if (connection->state != CONNECTION_IDLE) {
        request_close(&connection->request);
    }
    if (connection->is_in_flight) {
        connection->thread->http->requests_in_flight--;
    }
    connection->is_in_flight = false;
    connection->state = CONNECTION_IDLE;
    allow_time(connection, 0);
}

void connection_count_opened(Service *service) {
    service->metrics.connections++;
    budget_charge(&service->budget, CONNECTION_BYTES);
}

void connection_count_closed(Service *service) {
    budget_refund(&service->budget, CONNECTION_BYTES);
    service->metrics.connections--;
}

Connection *connection_new(HttpThread *thread, struct MHD_Connection *mhd) {
    Connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        return NULL;
    }
    connection->thread = thread;
    connection->mhd = mhd;
    connection->fd = MHD_get_connection_info(mhd, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    connection->timer.fire = on_timer;
    connection->hang_up.fire = on_hang_up;
    connection->hang_up_timer.fire = repeat_hang_up;
    connection->resumption.run = resume;
    // Should this fail, a time limit still ends the connection.
    loop_watch(&thread->loop, connection->fd, EPOLLRDHUP | EPOLLONESHOT, &connection->hang_up);
    LIST_INSERT_HEAD(&thread->connections, connection, link);
    if (!thread->has_counted_socket) {
        connection_count_opened(thread->http->service);
    }
    thread->has_counted_socket = false;
    allow_time(connection, 0);
    return connection;
}

void connection_free(Connection *connection) {
    connection_end(connection);
    loop_cancel_timer(loop_of(connection), &connection->timer);
    loop_cancel_timer(loop_of(connection), &connection->hang_up_timer);
    loop_unwatch(loop_of(connection), connection->fd);
    LIST_REMOVE(connection, link);
    connection_count_closed(connection->thread->http->service);
    free(connection->target);
    free(connection);
}
