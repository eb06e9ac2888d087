// The sections that reports of every kind have. Each writes nothing if it has nothing to say.
#ifndef STEPPOOL_SERVER_CLI_REPORT_SECTIONS_H
#define STEPPOOL_SERVER_CLI_REPORT_SECTIONS_H

#include "server/cli/report/table.h"

// For a reply's `runs`: none with no objective, and a pass only if every run meets it.
Verdict verdict_of_runs(json_t *reply);

// Adds a run's cell in the column "Objective".
void section_set_objective(Table *table, json_t *run);

void section_misses(Page *page, const char *heading, json_t *run);

// Those of the reply, and then the first of each other code that its `runs` have.
void section_warnings(Page *page, const char *heading, json_t *reply);

void section_deploy(Page *page, json_t *deploy);
void section_assumptions(Page *page, json_t *reply);

// A command line for the same file with the same --set flags, and then these settings (or NULL).
void section_next(Page *page, const char *heading, const char *command, json_t *settings);

#endif
