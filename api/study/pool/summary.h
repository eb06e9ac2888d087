// A study's answer in two or three plain sentences: the verdict, why, and what to change. They name
// no option, so they read the same over HTTP and in a shell.
#ifndef STEPPOOL_API_STUDY_POOL_SUMMARY_H
#define STEPPOOL_API_STUDY_POOL_SUMMARY_H

#include "api/study/pool/plan.h"

// Writes the member "summary".
void summary_write(Buffer *out, const Plan *plan);

#endif
