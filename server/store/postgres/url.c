#include "server/store/postgres/url.h"

#include <libpq-fe.h>
#include <stdbool.h>
#include <string.h>

// With a bare '@', '/' or '?' in a password, libpq can take a part of it for something else.
static bool has_stray_at_sign(const char *url) {
    const char *authority = strstr(url, "://") + strlen("://");
    const char *last = strrchr(authority, '@');
    return last && last != authority + strcspn(authority, "@/?");
}

// As in "user:password/database", where the host has been forgotten.
static bool has_bad_port(const PQconninfoOption *options) {
    for (; options->keyword; options++) {
        if (options->val && strcmp(options->keyword, "port") == 0) {
            return options->val[strspn(options->val, "0123456789,")] != '\0';
        }
    }
    return false;
}

const char *url_fault(const char *url) {
    if (has_stray_at_sign(url)) {
        return "in the URL's user, password and parameters, write @ as %40, / as %2F and ? as %3F";
    }
    PQconninfoOption *options = PQconninfoParse(url, NULL);
    if (!options) {
        return "the URL is malformed or has an unknown parameter; it should read "
               "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with % written as %25";
    }
    bool is_bad = has_bad_port(options);
    PQconninfoFree(options);
    return is_bad ? "the URL's port is not a number" : NULL;
}
