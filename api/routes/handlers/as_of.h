// As-of reads: ?atVersion= and ?atStep= ask for an executor as it was at a point in its past.
#ifndef STEPPOOL_API_ROUTES_HANDLERS_AS_OF_H
#define STEPPOOL_API_ROUTES_HANDLERS_AS_OF_H

#include "api/routes/endpoint.h"

// An endpoint that takes them declares them first.
enum { AT_VERSION, AT_STEP, AS_OF_FIELD_COUNT };
#define AS_OF_FIELDS                                                                               \
    [AT_VERSION] = {"atVersion", FIELD_INTEGER, .max = MAX_EXACT_INTEGER},                         \
    [AT_STEP] = {"atStep", FIELD_INTEGER, .max = MAX_EXACT_INTEGER}

bool as_of_is_given(const Request *request);

// An endpoint's `check`: the moment must not lie in the future.
bool as_of_check(Request *request, const Executor *executor);

// The moment that a checked query names, or else the present.
Moment as_of_resolve(const Request *request, const Executor *executor);

#endif
