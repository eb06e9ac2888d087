// From a request's input to a study that is ready to run. A plan owns all that its study borrows,
// and once it is complete it needs nothing of the request.
#ifndef STEPPOOL_API_SIM_PLAN_H
#define STEPPOOL_API_SIM_PLAN_H

#include "api/request.h"
#include "api/sim/sweep.h"
#include "api/sim/traffic.h"
#include "api/trace/trace.h"

typedef struct {
    Allocator *allocator;
    Settings settings;
    Sweep sweep;
    Traffic traffic;
    TraceReader *trace; // NULL for JSON
    Study study;
} Plan;

void plan_init(Plan *plan, StudyKind kind, Allocator *allocator);

// These take the request's `body`, may be slow, and set its problem when they return false.
bool plan_from_json(Plan *plan, Request *request);
bool plan_feed_trace(Plan *plan, Request *request);
bool plan_finish_trace(Plan *plan, Request *request);

// Sets the problem that a study's failure means, and returns false.
bool explain_failure(SimStatus status, Problem *problem);

// Gives back all its memory. May be called again.
void plan_clear(Plan *plan);

#endif
