// The tables of a scenario's runs.
#ifndef STEPPOOL_SERVER_CLI_REPORT_SCENARIO_RUN_H
#define STEPPOOL_SERVER_CLI_REPORT_SCENARIO_RUN_H

#include "server/cli/report/table.h"

// How many buckets of a timeline fit beside their labels.
#define TIMELINE_BUCKETS "60"

// Adds a run's figures to the table's last row. With a few sources, each gets a row.
void scenario_run_add_figures(Table *table, json_t *run);

// Each takes NULL.
void scenario_run_write_sources(Page *page, json_t *run);
void scenario_run_write_timeline(Page *page, json_t *run);
void scenario_run_write_stations(Page *page, const char *heading, json_t *run);
void scenario_run_write_breakdown(Page *page, json_t *run);

#endif
