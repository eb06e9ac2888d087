// The warnings about a study: what a reader must know before trusting its numbers.
#ifndef STEPPOOL_API_STUDY_POOL_WARNINGS_H
#define STEPPOOL_API_STUDY_POOL_WARNINGS_H

#include "api/base/warnings.h"
#include "api/study/pool/plan.h"

// About one run.
void study_add_run_warnings(Warnings *warnings, const RunResult *result);

// About the whole study, and the trace that it came from.
void study_add_warnings(Warnings *warnings, const Plan *plan);

#endif
