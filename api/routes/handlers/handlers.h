// The endpoints that the route table points to, by file.
#ifndef STEPPOOL_API_ROUTES_HANDLERS_HANDLERS_H
#define STEPPOOL_API_ROUTES_HANDLERS_HANDLERS_H

#include "api/routes/endpoint.h"

extern const Endpoint CREATION, SUMMARY, DELETION;             // executor.c
extern const Endpoint EXECUTOR_LIST, PREFIX_DELETION;          // collection.c
extern const Endpoint ONE_COMMAND, BATCH;                      // commands.c
extern const Endpoint STATE;                                   // state.c
extern const Endpoint EXPORT;                                  // export.c
extern const Endpoint TASK, TASK_LIST;                         // tasks.c
extern const Endpoint EVENTS, TERMINATION;                     // watch.c
extern const Endpoint SERVICE_METRICS, POOL_METRICS;           // prometheus.c
extern const Endpoint HEALTH, CALLER_ACCESS, ASSET, DASHBOARD; // site.c

#endif
