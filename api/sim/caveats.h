// What a reader must know before trusting the numbers.
#ifndef STEPPOOL_API_SIM_CAVEATS_H
#define STEPPOOL_API_SIM_CAVEATS_H

#include "api/sim/plan.h"

enum { SIM_DETAIL_SIZE = 512 };

// These write {"code", "detail"} objects into an array that is open.
PRINTF_LIKE(3) void put_warning_printf(Text *out, const char *code, const char *format, ...);
void put_run_warnings(Text *out, const RunResult *result);
void put_plan_warnings(Text *out, const Plan *plan);

// The member "assumptions".
void put_assumptions(Text *out, const Plan *plan);

#endif
