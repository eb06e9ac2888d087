#ifndef STEPPOOL_SERVER_STORE_POSTGRES_URL_H
#define STEPPOOL_SERVER_STORE_POSTGRES_URL_H

// libpq's errors quote a URL that it cannot parse, and the host, port, user and database of one
// that it can. This returns NULL if those errors are safe to log, and otherwise what is wrong, in
// words that quote nothing.
const char *url_fault(const char *url);

#endif
