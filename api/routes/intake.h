// Gathers a body that may be JSON or a trace, and tells which from its first bytes.
#ifndef STEPPOOL_API_ROUTES_INTAKE_H
#define STEPPOOL_API_ROUTES_INTAKE_H

#include "api/routes/request.h"

// Ready when zeroed.
typedef struct {
    enum { BODY_BLANK, BODY_JSON, BODY_TRACE } kind;
    size_t blank_bytes;
    uint64_t total_bytes;
} Intake;

// Adds to the request's `body`, or sets its problem. Returns true when the body holds enough of a
// trace that it should be read and emptied.
bool intake_add(Intake *intake, Request *request, const char *bytes, size_t length);

#endif
