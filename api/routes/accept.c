#include "api/routes/accept.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static AcceptMatch match_range(const char *range, const char *media_type) {
    size_t length = strcspn(range, " \t;,");
    size_t type_length = strcspn(media_type, "/") + 1;
    if (length == strlen(media_type) && strncasecmp(range, media_type, length) == 0) {
        return ACCEPT_BY_NAME;
    }
    if (length == type_length + 1 && strncasecmp(range, media_type, type_length) == 0 &&
        range[type_length] == '*') {
        return ACCEPT_ANY_SUBTYPE;
    }
    return length == 3 && strncmp(range, "*/*", length) == 0 ? ACCEPT_ANY_TYPE : ACCEPT_NO_MATCH;
}

static double weight_of(const char *range) {
    for (const char *at = range; *(at += strcspn(at, ";,")) == ';';) {
        at += strspn(at, "; \t");
        if (strncasecmp(at, "q=", 2) == 0) {
            return strtod(at + 2, NULL);
        }
    }
    return 1;
}

Acceptance accept_look_up(const char *header, const char *media_type) {
    Acceptance best = {ACCEPT_NO_MATCH, 0};
    for (const char *at = header; at && *(at += strspn(at, ", \t")); at += strcspn(at, ",")) {
        AcceptMatch match = match_range(at, media_type);
        if (match > best.match) {
            best = (Acceptance){match, weight_of(at)};
        }
    }
    return best;
}
