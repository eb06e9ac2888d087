// What to make of the sizes that a sizing found, or did not find.
#ifndef STEPPOOL_API_SIM_ADVICE_H
#define STEPPOOL_API_SIM_ADVICE_H

#include "api/render/warnings.h"
#include "core/sim/study.h"

// Into an open array: a string that says what to deploy, if a size with headroom was found.
void put_advice(Text *out, const Study *study);

// Warns where the answer hangs on how long the traffic lasts.
void put_sizing_warnings(Warnings *warnings, const Study *study);

// The member "reason", if one of the searches found no size.
void put_reason(Text *out, const Study *study);

#endif
