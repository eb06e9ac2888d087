// The sentences that explain a study: what it assumes, what to deploy, or why no size will do.
#ifndef STEPPOOL_API_STUDY_POOL_ADVICE_H
#define STEPPOOL_API_STUDY_POOL_ADVICE_H

#include "api/study/pool/plan.h"

// For a sizing: the members "threadsToDeploy" and "advice".
void advice_write(Buffer *out, const Plan *plan);

// The member "assumptions". Where a sizing found both sizes, its last item says what to deploy.
void advice_write_assumptions(Buffer *out, const Plan *plan);

// The member "reason", if one of the searches found no size.
void advice_write_reason(Buffer *out, const Study *study);

#endif
