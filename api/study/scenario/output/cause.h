// Why a complete run goes as it does, and what to change. Each function adds one sentence.
#ifndef STEPPOOL_API_STUDY_SCENARIO_OUTPUT_CAUSE_H
#define STEPPOOL_API_STUDY_SCENARIO_OUTPUT_CAUSE_H

#include "api/base/buffer.h"
#include "core/scenario/run.h"

void cause_add(Buffer *text, const ScenarioRun *run);

// What would mend the run.
void cause_add_change(Buffer *text, const ScenarioRun *run);

// What would let it take more traffic, and whether threads would.
void cause_add_limit(Buffer *text, const ScenarioRun *run);

// For a run that did not deadlock. Starts with a space, and adds nothing if there is no risk.
void cause_add_deadlock_risk(Buffer *text, const ScenarioRun *run);

#endif
