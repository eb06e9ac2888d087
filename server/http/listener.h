// The listening socket.
#ifndef STEPPOOL_SERVER_HTTP_LISTENER_H
#define STEPPOOL_SERVER_HTTP_LISTENER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

enum { ADDRESS_TEXT_SIZE = 96 };

typedef struct {
    struct sockaddr_storage storage;
    socklen_t length;
} Address;

// As in a URL: 127.0.0.1:8080, or [::1]:8080.
void address_format(const Address *address, char text[ADDRESS_TEXT_SIZE]);

// Returns a non-blocking socket and its real address, or -1 after logging why.
int listener_open(const char *host, int64_t port, bool loopback_only, Address *bound);

#endif
