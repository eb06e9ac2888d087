// How far a run shows that the service recovers, or that it does not. recoverySeconds only counts
// seconds in which most requests fail, which can mislead in both directions.
#ifndef STEPPOOL_API_STUDY_SCENARIO_OUTPUT_RECOVERY_H
#define STEPPOOL_API_STUDY_SCENARIO_OUTPUT_RECOVERY_H

#include "api/base/buffer.h"
#include "api/base/warnings.h"
#include "core/scenario/run.h"

typedef enum {
    RECOVERY_CLEAR,     // it recovers, or it never failed
    RECOVERY_BY_CHANCE, // a second has so few requests that stray failures decide
    RECOVERY_AT_END,    // so late that the end of the traffic may be the cause
    RECOVERY_NOT_YET,   // it fails at the end, but a longer run may show it recover
    RECOVERY_NEVER,
} Recovery;

Recovery recovery_of(const ScenarioRun *run);

// Whether most requests fail until the end of the traffic, or nearly.
bool recovery_is_missing(const ScenarioRun *run);

// Whether a limit on recovery is met only because the outage came before the last disturbance.
bool recovery_hides_outage(const ScenarioRun *run);

// For a run whose recovery is missing: a clause, in lower case and with no full stop.
void recovery_add_failure(Buffer *text, const ScenarioRun *run);

void recovery_warn(Warnings *warnings, const ScenarioRun *run);

#endif
