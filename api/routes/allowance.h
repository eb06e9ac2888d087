// How much memory a request to an executor may take. An executor at its limit can still be shut
// down and run to its end, and one that was stored under a higher limit can still be read.
#ifndef STEPPOOL_API_ROUTES_ALLOWANCE_H
#define STEPPOOL_API_ROUTES_ALLOWANCE_H

#include "api/routes/context.h"

// Both are for the handle's owner. They go before and after the endpoint's handler.
void allowance_grant(Request *request);
void allowance_withdraw(Request *request);

#endif
