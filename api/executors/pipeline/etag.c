#include "api/executors/pipeline/etag.h"

#include <inttypes.h>
#include <stdio.h>

void etag_format(Revision revision, char etag[ETAG_SIZE]) {
    snprintf(etag, ETAG_SIZE, "\"%" PRIx64 "-%" PRId64 "\"", (uint64_t)revision.incarnation,
             revision.version);
}

// A tag still counts when a proxy has marked it as weak, or a shell has eaten its quotes.
bool etag_is_listed(Revision revision, const char *header) {
    static const char BETWEEN_TAGS[] = " \t,\"W/";
    if (revision.incarnation == 0) {
        return false;
    }
    char etag[ETAG_SIZE];
    etag_format(revision, etag);
    size_t bare_length = strlen(etag) - 2;
    for (const char *at = header; *(at += strspn(at, BETWEEN_TAGS));) {
        size_t length = strcspn(at, BETWEEN_TAGS);
        if (length == bare_length && memcmp(at, etag + 1, length) == 0) {
            return true;
        }
        at += length;
    }
    return strcmp(header, "*") == 0;
}
