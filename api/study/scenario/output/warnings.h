// The warnings about a scenario and its runs.
#ifndef STEPPOOL_API_STUDY_SCENARIO_OUTPUT_WARNINGS_H
#define STEPPOOL_API_STUDY_SCENARIO_OUTPUT_WARNINGS_H

#include "api/study/scenario/study.h"

// The run must be complete.
void scenario_warn_of_run(Warnings *warnings, const ScenarioRun *run);

// A part of those.
void scenario_warn_of_short_run(Warnings *warnings, const ScenarioRun *run);

// A part that has no effect is most likely a mistake, such as a task that names no pool. It must
// have none in any variant. Call it within document_build.
void scenario_warn_of_unused_parts(ScenarioStudy *study);

// For an answer that changes sizes.
void scenario_warn_of_widened_lock(Warnings *warnings, const Scenario *given,
                                   const Scenario *answer);

#endif
