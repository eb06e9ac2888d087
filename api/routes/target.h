// Resolves a request's target: its method and path choose the route, and its query is read against
// that route's fields. The target is decoded in place, so the request's strings point into it.
#ifndef STEPPOOL_API_ROUTES_TARGET_H
#define STEPPOOL_API_ROUTES_TARGET_H

#include "api/routes/request.h"

// Sets the route, the names in the path, and the query, or else the problem.
bool target_resolve(Request *request);

#endif
