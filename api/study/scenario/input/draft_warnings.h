// A scenario's `warnings`, which a draft writes and every answer repeats until they are deleted.
#ifndef STEPPOOL_API_STUDY_SCENARIO_INPUT_DRAFT_WARNINGS_H
#define STEPPOOL_API_STUDY_SCENARIO_INPUT_DRAFT_WARNINGS_H

#include "api/study/scenario/study.h"

// Checks them, and adds them to the study's warnings. Call it once the question has started.
bool draft_warnings_read(ScenarioStudy *study);

// Begins a summary with the doubts that undermine the answer, if there are any.
void draft_warnings_add_doubts(Buffer *text, const ScenarioStudy *study);

#endif
