// The reply to a plan whose study has finished.
#ifndef STEPPOOL_API_SIM_REPORT_H
#define STEPPOOL_API_SIM_REPORT_H

#include "api/sim/plan.h"

void report_json(const Plan *plan, Text *out);

// For a sweep: a header, and one row a run.
void report_csv(const Plan *plan, Text *out);

#endif
