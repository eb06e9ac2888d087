#ifndef STEPPOOL_API_ROUTES_STUDY_DRIVER_H
#define STEPPOOL_API_ROUTES_STUDY_DRIVER_H

#include "api/routes/endpoint.h"

// Answers the route's `question`.
extern const Endpoint QUESTION;

#endif
