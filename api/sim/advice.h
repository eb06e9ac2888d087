// What to make of the sizes that a sizing found, or did not find.
#ifndef STEPPOOL_API_SIM_ADVICE_H
#define STEPPOOL_API_SIM_ADVICE_H

#include "api/base/text.h"
#include "core/sim/study.h"

// Into an open array: a string that says what to deploy, if a size with headroom was found.
void put_advice(Text *out, const Study *study);

// Into an open array: warnings that the answer hangs on how long the traffic lasts.
void put_sizing_warnings(Text *out, const Study *study);

// The member "reason", if one of the searches found no size.
void put_reason(Text *out, const Study *study);

#endif
