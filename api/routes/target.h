// From a request's method, path and query to its route and parameters.
#ifndef STEPPOOL_API_ROUTES_TARGET_H
#define STEPPOOL_API_ROUTES_TARGET_H

#include "api/routes/request.h"

// Sets the route, the names in the path, and the query, or else the problem.
bool target_resolve(Request *request);

#endif
