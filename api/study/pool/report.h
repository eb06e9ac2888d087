// The reply to a plan whose study has finished.
#ifndef STEPPOOL_API_STUDY_POOL_REPORT_H
#define STEPPOOL_API_STUDY_POOL_REPORT_H

#include "api/study/pool/plan.h"

void report_json(const Plan *plan, Spelling spelling, Buffer *out);

// For a sweep: a header, and one row a run.
void report_csv(const Plan *plan, Buffer *out);

#endif
