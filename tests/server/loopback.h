// The real binary as a child process, and libcurl clients of it.
#ifndef STEPPOOL_TESTS_SERVER_LOOPBACK_H
#define STEPPOOL_TESTS_SERVER_LOOPBACK_H

#include <curl/curl.h>
#include <jansson.h>

// One keep-alive connection, for one thread at a time. It owns its last reply.
typedef struct {
    CURL *curl;
    json_t *reply; // NULL if that had no JSON body
} LoopbackClient;

// A Check fixture. Stopping asserts that the server exits with 0, and that openapi.yaml allows
// every reply that was seen.
void loopback_start(void);
void loopback_stop(void);

LoopbackClient loopback_connect(void);
void loopback_close(LoopbackClient *client);

// Returns the status. `body` may be NULL; in it, ' stands for ".
long loopback_call(LoopbackClient *client, const char *method, const char *path, const char *body);

// Asserts that a member of the last reply is this compact JSON, in which ' stands for ".
void loopback_expect(const LoopbackClient *client, const char *member, const char *expected);

#endif
