// Tells a summary from a trace. A dashboard's export has a time and a latency too, but its rows are
// evenly spaced, and each stands for many requests.
#ifndef STEPPOOL_API_TRACE_CHECKS_SUMMARY_H
#define STEPPOOL_API_TRACE_CHECKS_SUMMARY_H

#include "api/base/problem.h"
#include "api/trace/tokenizers/row.h"

// The gaps between the times of rows. Ready when zeroed.
typedef struct {
    size_t times;
    int64_t last_micros;
    int64_t gap_micros;
    int64_t step_micros; // the last gap that came twice in a row
    size_t gaps;         // that are not 0
    size_t repeats;      // gaps of whole seconds that equal the one before
    size_t rows;         // that have the last time
    size_t rows_before;  // likewise, of the time before
    size_t equal_groups; // times that have as many rows as the one before
    int64_t grid_micros; // the greatest common divisor of the gaps
    int64_t earliest_micros;
    int64_t latest_micros;
} Spacing;

void spacing_add(Spacing *spacing, int64_t at_micros);

// The step at which the rows seem to be sampled, or else 0. Some samples may be missing. With
// `may_share`, rows of several series may have the same time. Without it, they may if each
// time has as many.
int64_t spacing_step_micros(const Spacing *spacing, bool may_share);

// Whether a header names a rate, a mean or a percentile.
bool summary_has_statistic(const Row *names);

// Returns false.
bool summary_explain(int64_t step_micros, Problem *problem);

#endif
