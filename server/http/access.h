// Who may do what: bearer tokens, and the checks that keep a web page from driving a server on the
// developer's own machine. Read-only once set up, and so thread-safe.
#ifndef STEPPOOL_SERVER_HTTP_ACCESS_H
#define STEPPOOL_SERVER_HTTP_ACCESS_H

#include "server/cli/options.h"

enum { TOKEN_SIZE = 1024 };

typedef struct {
    // Padded with zeros; empty when not set.
    char token[TOKEN_SIZE];
    char read_token[TOKEN_SIZE];
    bool needs_loopback; // nothing else protects the server
    const Origins *cors_origins;
} AccessPolicy;

// Headers, each NULL when it was not sent.
typedef struct {
    const char *host;
    const char *origin;
    const char *authorization;
} Caller;

// Reads the tokens. Returns false after logging why.
bool access_init(AccessPolicy *policy, const Options *options);

// Whether this origin, which may be NULL, was named by --cors-origin.
bool access_shares_with(const AccessPolicy *policy, const char *origin);

// Both replace the request's problem, if any, when they refuse.
bool access_check_origin(const AccessPolicy *policy, const Caller *caller, Request *request);
bool access_check_token(const AccessPolicy *policy, const Caller *caller, Request *request);

#endif
