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

// One sentence each.
void summary_add_cause(Buffer *text, const ScenarioRun *run);
void summary_add_change(Buffer *text, const ScenarioRun *run);
void summary_add_limit(Buffer *text,
                       const ScenarioRun *run); // the bottleneck, and whether threads help

// The source with the highest p99.
int summary_slowest_source(const ScenarioRun *run);

#endif
