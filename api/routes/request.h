// One request, from its first line to its reply. This is all that the API knows of HTTP.
//
// The transport owns the struct and makes these calls, from one thread:
//
//   request_open       once
//   request_admit      once, unless the transport refuses the request
//   request_receive    for each piece of the body
//   request_dispatch   when the body is complete, and again after each reply that `continues`
//   request_close      once, at any time when the API does not hold the request
//
// The API holds the request from a dispatch, or from a receive that returns false, until it calls
// `ready`. It does that exactly once, from any thread, perhaps before the call has returned. While
// the API holds it, the transport may only call request_interrupt and read `wait_millis`.
#ifndef STEPPOOL_API_ROUTES_REQUEST_H
#define STEPPOOL_API_ROUTES_REQUEST_H

#include "api/base/budget.h"
#include "api/base/document.h"
#include "api/base/fields.h"
#include "api/base/scheduler.h"
#include "core/executor/names.h"

typedef struct Service Service;
typedef struct Route Route;
typedef struct Request Request;

enum { MAX_QUERY_FIELDS = 6 };

// The strings last until the request is closed. A header that was not sent is NULL.
typedef struct {
    const char *method;
    char *target; // path and query as sent; decoded in place
    const char *accept;
    const char *if_match;
    const char *if_none_match;
    const char *last_event_id;
    uint64_t content_length; // 0 when unknown
} RequestHead;

// From the weakest to the strongest. A stronger one replaces a weaker one.
typedef enum {
    INTERRUPT_NONE,
    INTERRUPT_TIME_UP,  // `wait_millis` have passed since the dispatch
    INTERRUPT_DRAINING, // the server is stopping: end any waiting, but finish real work
    INTERRUPT_GONE,     // nobody will read the reply: give up as soon as is safe
} Interruption;

extern const char MEDIA_JSON[];
extern const char MEDIA_EVENT_STREAM[];

enum { ETAG_SIZE = 40, LOCATION_SIZE = NAME_SIZE + 16, ALLOW_SIZE = 48 };

typedef struct {
    unsigned status;
    const char *content_type;
    Buffer body;
    const struct Asset *asset; // sent in place of the body
    bool continues;            // the body is one piece of a stream
    // Headers, each empty when it has no value.
    char etag[ETAG_SIZE];
    char location[LOCATION_SIZE];
    char allow[ALLOW_SIZE];
} Reply;

struct Request {
    // Set by request_open and request_admit, and constant from then on.
    Service *service;
    void (*ready)(Request *request);
    RequestHead head;
    int64_t opened_at_micros;
    const Route *route;    // NULL when none matches
    const char *id;        // the path's executor, or NULL
    const char *folder;    // the path's {folder}, or NULL
    const char *item_name; // the thread, task or file, if the path names one
    bool pretty;
    const char *access_token;
    size_t parameter_count;
    int64_t wait_millis; // above 0 when the transport should interrupt each dispatch that late
    bool may_take_long;  // whether the transport should watch for the client to leave
    bool read_only;      // set by the transport, when the caller has only the read token

    // These belong to whoever holds the request.
    Account memory;
    Buffer body;
    Document document;
    Reply reply;
    bool streaming;      // a first piece has been handed over
    size_t unsent_bytes; // its part of the service's
    Job job;
    void *state; // the driver's own

    _Atomic Interruption interruption; // the strongest so far; TIME_UP lasts for one dispatch

    // Large, and so not cleared beyond need.
    Problem problem; // once it has a code, that is the reply
    Value query[MAX_QUERY_FIELDS];
    Parameter parameters[MAX_QUERY_PARAMETERS];
    char generated_id[NAME_SIZE]; // for POST /executors
};

// For the transport.

// Finds the route and reads the query, and reserves nothing. A refusal is left in `problem`, where
// the transport may put its own; the body is then discarded, and a dispatch answers at once.
void request_open(Request *request, Service *service, const RequestHead *head,
                  void (*ready)(Request *request));

// Takes what the endpoint needs, such as a simulation's slot. Returns false if there is a problem.
bool request_admit(Request *request);

// Takes all the bytes. Returns false when the transport must wait for `ready` before going on.
bool request_receive(Request *request, const char *bytes, size_t length);
void request_dispatch(Request *request);

// Asks the API to call `ready` soon. May be called at any time between open and close.
void request_interrupt(Request *request, Interruption interruption);
void request_close(Request *request);

// For drivers and handlers.

// Adds to `body`, or sets the problem when JSON would be too large.
void request_gather(Request *request, const char *bytes, size_t length);

// Parses `body` into `document`, and frees it.
bool request_parse_body(Request *request);

// Whether the Accept header asks for this media type in place of JSON.
bool request_prefers(const Request *request, const char *media_type);
bool request_is_head(const Request *request);

// Forgets the reply and the problem, so that the request can be served again.
void request_reset_reply(Request *request);

// Finishes the reply, or makes one of the problem. A reply that ran out of memory becomes a
// problem, and then this returns false. In a stream that has begun, a problem only ends it.
bool request_finish_reply(Request *request);

// Hands a finished reply to the transport. The request must not be touched afterwards.
void request_release(Request *request);

// Finishes the reply, and releases the request.
void request_answer(Request *request);

#endif
