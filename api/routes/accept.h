// Reads an Accept header, as in RFC 9110, section 12.5.1.
#ifndef STEPPOOL_API_ROUTES_ACCEPT_H
#define STEPPOOL_API_ROUTES_ACCEPT_H

typedef enum { ACCEPT_NO_MATCH, ACCEPT_ANY_TYPE, ACCEPT_ANY_SUBTYPE, ACCEPT_BY_NAME } AcceptMatch;

typedef struct {
    AcceptMatch match;
    double weight; // 0 when the type is not acceptable
} Acceptance;

// What the most specific range in the header says of a media type. `header` may be NULL.
Acceptance accept_look_up(const char *header, const char *media_type);

#endif
