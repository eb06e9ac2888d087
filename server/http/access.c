#include "server/http/access.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "server/log.h"

enum { MAX_TOKEN_LENGTH = 1000, HOST_SIZE = 256 };

static const char *trim_end(const char *text, const char *end) {
    while (text < end && isspace((unsigned char)end[-1])) {
        end--;
    }
    return end;
}

// Editors add a line end and sometimes a byte-order mark; neither is part of the token.
static bool set_token(char token[TOKEN_SIZE], const char *text, size_t length, const char *source) {
    const char *end = text + length;
    text += byte_order_mark_length(text, length);
    while (text < end && isspace((unsigned char)*text)) {
        text++;
    }
    end = trim_end(text, end);
    bool valid = text < end && end - text <= MAX_TOKEN_LENGTH && length < TOKEN_SIZE;
    for (const char *c = text; valid && c < end; c++) {
        valid = isgraph((unsigned char)*c);
    }
    if (!valid) {
        log_error("%s must hold one token: up to %d ASCII characters, with no spaces", source,
                  MAX_TOKEN_LENGTH);
        return false;
    }
    memcpy(token, text, (size_t)(end - text));
    return true;
}

static bool read_token(char token[TOKEN_SIZE], const char *path, const char *variable) {
    if (!path) {
        const char *value = getenv(variable);
        if (!value || !*value) {
            return true;
        }
        return set_token(token, value, strlen(value), variable);
    }
    char text[TOKEN_SIZE];
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(text, 1, sizeof text, file) : 0;
    bool was_read = file && !ferror(file);
    if (!was_read) {
        log_error("cannot read the token file %s: %s", path, strerror(errno));
    }
    if (file) {
        fclose(file);
    }
    return was_read && set_token(token, text, length, path);
}

static bool has_tokens(const AccessPolicy *policy) {
    return policy->token[0] || policy->read_token[0];
}

bool access_init(AccessPolicy *policy, const Options *options) {
    *policy = (AccessPolicy){.cors_origins = &options->cors_origins};
    if (!read_token(policy->token, options->token_file, "STEPPOOL_TOKEN") ||
        !read_token(policy->read_token, options->read_token_file, "STEPPOOL_READ_TOKEN")) {
        return false;
    }
    if (has_tokens(policy) && strcmp(policy->token, policy->read_token) == 0) {
        log_error("the read token must differ from the full token");
        return false;
    }
    policy->needs_loopback = !has_tokens(policy) && !options->no_auth;
    return true;
}

bool access_shares_with(const AccessPolicy *policy, const char *origin) {
    for (size_t i = 0; origin && i < policy->cors_origins->count; i++) {
        if (strcasecmp(origin, policy->cors_origins->items[i]) == 0) {
            return true;
        }
    }
    return false;
}

// Either scheme, since a proxy may have taken off TLS.
static bool is_own_origin(const Caller *caller) {
    const char *origin = caller->origin;
    size_t scheme = strncmp(origin, "https://", 8) == 0  ? 8
                    : strncmp(origin, "http://", 7) == 0 ? 7
                                                         : 0;
    return scheme > 0 && caller->host && strcasecmp(origin + scheme, caller->host) == 0;
}

static bool is_loopback_host(const char *header) {
    bool is_ipv6 = header[0] == '[';
    size_t length = strcspn(header + is_ipv6, is_ipv6 ? "]" : ":");
    char name[HOST_SIZE] = "";
    if (length == 0 || length >= sizeof name) {
        return false;
    }
    memcpy(name, header + is_ipv6, length - (header[length - 1] == '.'));
    struct in6_addr v6;
    struct in_addr v4;
    if (is_ipv6) {
        return inet_pton(AF_INET6, name, &v6) == 1 && IN6_IS_ADDR_LOOPBACK(&v6);
    }
    if (inet_pton(AF_INET, name, &v4) == 1) {
        return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
    }
    const char *dot = strrchr(name, '.');
    return strcasecmp(dot ? dot + 1 : name, "localhost") == 0;
}

// A page can point its own name at 127.0.0.1, and is then the server's origin; only Host tells.
bool access_check_origin(const AccessPolicy *policy, const Caller *caller, Request *request) {
    if (policy->needs_loopback && caller->host && !is_loopback_host(caller->host)) {
        return problem_set(
            &request->problem, PROBLEM_FORBIDDEN, NULL,
            "The Host \"%.100s\" is not a loopback name or address. To serve other names, "
            "start the server with a token or with --no-auth.",
            caller->host);
    }
    if (caller->origin && !is_own_origin(caller) && !access_shares_with(policy, caller->origin)) {
        return problem_set(
            &request->problem, PROBLEM_FORBIDDEN, NULL,
            "Pages from the Origin \"%.100s\" may not call this server. Allow one with "
            "--cors-origin.",
            caller->origin);
    }
    return true;
}

// The time taken depends only on the length of what was offered, never on the token.
static bool is_token(const char token[TOKEN_SIZE], const char *offered) {
    size_t length = (size_t)(trim_end(offered, offered + strlen(offered)) - offered);
    if (length == 0 || length >= TOKEN_SIZE) {
        return false;
    }
    volatile unsigned char difference = (unsigned char)token[length];
    for (size_t i = 0; i < length; i++) {
        difference |= (unsigned char)(token[i] ^ offered[i]);
    }
    return difference == 0;
}

static const char *bearer_token(const char *authorization) {
    static const char SCHEME[] = "Bearer ";
    if (!authorization || strncasecmp(authorization, SCHEME, strlen(SCHEME)) != 0) {
        return "";
    }
    const char *token = authorization + strlen(SCHEME);
    return token + strspn(token, " ");
}

bool access_check_token(const AccessPolicy *policy, const Caller *caller, Request *request) {
    const char *bearer = bearer_token(caller->authorization);
    if (!has_tokens(policy) || (request->route && request->route->access == ACCESS_PUBLIC) ||
        is_token(policy->token, bearer)) {
        return true;
    }
    const char *in_query = request->access_token;
    if (is_token(policy->read_token, bearer) ||
        (in_query && is_token(policy->read_token, in_query))) {
        if (strcmp(request->head.method, "GET") != 0 && !request_is_head(request)) {
            return problem_set(&request->problem, PROBLEM_FORBIDDEN, NULL,
                               "This token can only read. Changes need the full token.");
        }
        request->read_only = true;
        return true;
    }
    const char *cause = "This server needs a token. Send the header Authorization: Bearer TOKEN.";
    if (*bearer) {
        cause = "The bearer token is not one of this server's.";
    } else if (in_query) {
        cause = "access_token takes the read token only. The full token goes in a header.";
    }
    return problem_set(&request->problem, PROBLEM_UNAUTHORIZED, NULL, "%s", cause);
}
