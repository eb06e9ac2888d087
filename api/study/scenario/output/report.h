// The members that the answers about a scenario share. A variant may be NULL, or have no result.
#ifndef STEPPOOL_API_STUDY_SCENARIO_OUTPUT_REPORT_H
#define STEPPOOL_API_STUDY_SCENARIO_OUTPUT_REPORT_H

#include "api/study/scenario/study.h"

void report_write_run(Buffer *out, const char *key, const Variant *variant);

// As report_write_run, with more warnings after the run's own.
void report_write_row(Buffer *out, const Variant *variant, const Warnings *more);

// Writes the member "bottleneck".
void report_write_bottleneck(Buffer *out, const Variant *variant);

// Writes the member "deploy", for the pools and resources that the variant's settings change.
void report_write_deploy(Buffer *out, const Variant *variant);

// Writes the member "series".
void report_write_series(Buffer *out, const ScenarioRun *run);

// Writes the text as a string, and frees it.
void report_write_text(Buffer *out, const char *key, Buffer *text);

#endif
