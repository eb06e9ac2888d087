// What a reader must know before trusting the numbers.
#ifndef STEPPOOL_API_SIM_CAVEATS_H
#define STEPPOOL_API_SIM_CAVEATS_H

#include "api/render/warnings.h"
#include "api/sim/plan.h"

void put_run_warnings(Warnings *warnings, const RunResult *result);
void put_plan_warnings(Warnings *warnings, const Plan *plan);

// The member "assumptions".
void put_assumptions(Text *out, const Plan *plan);

#endif
