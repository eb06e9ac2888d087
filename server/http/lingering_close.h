// A lingering close, as in Apache and nginx. Closing a socket with unread input resets it, and the
// client may then lose the refusal that was just sent. So the input is read and dropped first, for
// a short while.
#ifndef STEPPOOL_SERVER_HTTP_LINGERING_CLOSE_H
#define STEPPOOL_SERVER_HTTP_LINGERING_CLOSE_H

#include "server/loop.h"

// Takes over the descriptor, which may be -1, and closes it when the client is done or time is up.
void lingering_close_start(Loop *loop, int fd);

#endif
