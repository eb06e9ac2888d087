// The ways in which a workload can be too short for what is asked of it.
#ifndef STEPPOOL_API_SIM_SHORTNESS_H
#define STEPPOOL_API_SIM_SHORTNESS_H

#include "api/base/text.h"
#include "core/sim/study.h"

// Explains each way that applies, the gravest first, in an empty `detail`. Adds nothing if none
// does.
void add_shortness(Text *detail, const Study *study);

#endif
