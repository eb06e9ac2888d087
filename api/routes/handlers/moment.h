// ?atVersion= and ?atStep=, which choose a moment in an executor's past.
#ifndef STEPPOOL_API_ROUTES_HANDLERS_MOMENT_H
#define STEPPOOL_API_ROUTES_HANDLERS_MOMENT_H

#include "api/routes/endpoint.h"

// An endpoint that takes them declares them first.
enum { AT_VERSION, AT_STEP, MOMENT_FIELD_COUNT };
#define MOMENT_FIELDS                                                                              \
    [AT_VERSION] = {"atVersion", FIELD_INTEGER, .max = MAX_EXACT_INTEGER},                         \
    [AT_STEP] = {"atStep", FIELD_INTEGER, .max = MAX_EXACT_INTEGER}

bool asks_for_past(const Request *request);

// An endpoint's `check`: the moment must not lie in the future.
bool check_moment(Request *request, const Executor *executor);

// The moment that a checked query names, or else the present.
Moment chosen_moment(const Request *request, const Executor *executor);

#endif
