// POST /simulations and POST /sizing.
#ifndef STEPPOOL_API_SIM_ENDPOINTS_H
#define STEPPOOL_API_SIM_ENDPOINTS_H

#include "api/endpoint.h"

extern const Endpoint SIMULATIONS;
extern const Endpoint SIZING;

#endif
