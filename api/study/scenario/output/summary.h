// A complete run in plain words: what happens, why, and what to change.
#ifndef STEPPOOL_API_STUDY_SCENARIO_OUTPUT_SUMMARY_H
#define STEPPOOL_API_STUDY_SCENARIO_OUTPUT_SUMMARY_H

#include "api/base/buffer.h"
#include "api/study/scenario/output/text.h"
#include "core/scenario/run.h"

// Two or three sentences.
void summary_add_run(Buffer *text, const ScenarioRun *run);

// Clauses, in lower case and with no full stop.
void summary_add_state(Buffer *text, const ScenarioRun *run);   // the verdict, with figures
void summary_add_figures(Buffer *text, const ScenarioRun *run); // failures and the p99
void summary_add_miss(Buffer *text, const ScenarioRun *run);    // for one that misses its objective

// Adds " of NAME", but only if there are several sources.
void summary_add_source_name(Buffer *text, const ScenarioRun *run, int source);

// The source that the verdict is about.
int summary_main_source(const ScenarioRun *run);

// The source with the highest p99.
int summary_slowest_source(const ScenarioRun *run);

// A sentence, with a space before it, if a source that has no objective loses requests.
void summary_add_unjudged_failures(Buffer *text, const ScenarioRun *run);

#endif
