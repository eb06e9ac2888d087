// The warnings about a scenario and its runs.
#ifndef STEPPOOL_API_STUDY_SCENARIO_OUTPUT_WARNINGS_H
#define STEPPOOL_API_STUDY_SCENARIO_OUTPUT_WARNINGS_H

#include <jansson.h>

#include "api/base/warnings.h"
#include "core/scenario/run.h"

// The run must be complete.
void scenario_warn_of_run(Warnings *warnings, const ScenarioRun *run);

// A part of those.
void scenario_warn_of_short_run(Warnings *warnings, const ScenarioRun *run);

// A part that has no effect is most likely a mistake, such as a task that names no pool. `root` is
// the scenario's document.
void scenario_warn_of_unused_parts(Warnings *warnings, const Scenario *scenario, json_t *root);

// For an answer that changes sizes.
void scenario_warn_of_widened_lock(Warnings *warnings, const Scenario *given,
                                   const Scenario *answer);

#endif
