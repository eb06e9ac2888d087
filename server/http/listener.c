#include "server/http/listener.h"

#include <errno.h>
#include <inttypes.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <unistd.h>

#include "server/log.h"

enum { PORT_TEXT_SIZE = 8, HOST_TEXT_SIZE = 64 };

// Accepted sockets inherit this. Without it the kernel queues megabytes for a slow reader, outside
// --max-memory, and reports progress so seldom that the reader seems to have stopped.
enum { MAX_UNSENT_BYTES = 128 << 10 };

void address_format(const Address *address, char text[ADDRESS_TEXT_SIZE]) {
    char host[HOST_TEXT_SIZE] = "?";
    char port[PORT_TEXT_SIZE] = "?";
    getnameinfo((const struct sockaddr *)&address->storage, address->length, host, sizeof host,
                port, sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(text, ADDRESS_TEXT_SIZE, address->storage.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s",
             host, port);
}

static bool is_loopback(const struct addrinfo *candidate) {
    const void *address = candidate->ai_addr;
    if (candidate->ai_family == AF_INET6) {
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    }
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

// For a name such as localhost, IPv4 is what more clients try first.
static const struct addrinfo *choose(const struct addrinfo *candidates) {
    for (const struct addrinfo *candidate = candidates; candidate; candidate = candidate->ai_next) {
        if (candidate->ai_family == AF_INET) {
            return candidate;
        }
    }
    return candidates;
}

static bool set_option(int fd, int level, int name, int value) {
    return setsockopt(fd, level, name, &value, sizeof value) == 0;
}

static int listen_on(const struct addrinfo *wanted, Address *bound) {
    int fd = socket(wanted->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    memcpy(&bound->storage, wanted->ai_addr, wanted->ai_addrlen);
    bound->length = wanted->ai_addrlen;
    if (fd >= 0 && set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1) &&
        set_option(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, MAX_UNSENT_BYTES) &&
        bind(fd, wanted->ai_addr, wanted->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, (struct sockaddr *)&bound->storage, &bound->length) == 0) {
        return fd;
    }
    int cause = errno;
    char address[ADDRESS_TEXT_SIZE];
    address_format(bound, address);
    log_error("cannot listen on %s: %s%s", address, strerror(cause),
              cause == EADDRINUSE ? "; choose another with --port" : "");
    if (fd >= 0) {
        close(fd);
    }
    return -1;
}

int listener_open(const char *host, int64_t port, bool loopback_only, Address *bound) {
    char service[PORT_TEXT_SIZE];
    snprintf(service, sizeof service, "%" PRId64, port);
    char name[NI_MAXHOST]; // an IPv6 address may come in the brackets that it has in a URL
    snprintf(name, sizeof name, "%.*s", (int)strcspn(host, "]") - (*host == '['),
             host + (*host == '['));
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *candidates;
    int error = getaddrinfo(name, service, &hints, &candidates);
    if (error != 0) {
        log_error("cannot listen on %s: %s", host, gai_strerror(error));
        return -1;
    }
    int fd = -1;
    if (loopback_only && !is_loopback(choose(candidates))) {
        log_error("%s is reachable from other machines, so it needs a token (--token-file or "
                  "STEPPOOL_TOKEN), or --no-auth to let anyone in",
                  host);
    } else {
        fd = listen_on(choose(candidates), bound);
    }
    freeaddrinfo(candidates);
    return fd;
}
