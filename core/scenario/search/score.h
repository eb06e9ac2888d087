// Numbers by which to rank complete runs that have an objective. Lower is better.
#ifndef STEPPOOL_CORE_SCENARIO_SEARCH_SCORE_H
#define STEPPOOL_CORE_SCENARIO_SEARCH_SCORE_H

#include "core/scenario/run.h"

// How far a run is from its objective: 0 if it meets it.
double score_shortfall(const ScenarioRun *run);

// For a run that meets its objective: the share of its tightest limit that it uses, and more for
// each size that is larger than in `before`.
double score_cost(const ScenarioRun *run, const Scenario *before);

#endif
