// What a reader must know before trusting the numbers.
#ifndef STEPPOOL_API_SIM_CAVEATS_H
#define STEPPOOL_API_SIM_CAVEATS_H

#include "api/sim/plan.h"

// Both write {"code", "detail"} objects into an array that is open.
void put_run_warnings(Text *out, const RunResult *result);
void put_plan_warnings(Text *out, const Plan *plan);

// The member "assumptions".
void put_assumptions(Text *out, const Plan *plan);

// The member "reason", if one of a sizing's searches found no size.
void put_reason(Text *out, const Study *study);

#endif
