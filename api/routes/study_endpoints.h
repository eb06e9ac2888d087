// POST /simulations and POST /sizing.
#ifndef STEPPOOL_API_ROUTES_STUDY_ENDPOINTS_H
#define STEPPOOL_API_ROUTES_STUDY_ENDPOINTS_H

#include "api/routes/endpoint.h"

extern const Endpoint SIMULATIONS;
extern const Endpoint SIZING;

#endif
