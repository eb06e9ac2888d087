// All the warnings about a trace. The parser and the checks only store counts and line numbers.
// This turns them into warnings, each with a code and its arguments.
#ifndef STEPPOOL_API_TRACE_WARNINGS_H
#define STEPPOOL_API_TRACE_WARNINGS_H

#include "api/base/warnings.h"
#include "api/trace/normalize.h"
#include "api/trace/row_parser.h"

// Adds each of DURATIONS_INCLUDE_WAIT, FAILED_ROWS, SKIPPED_ROWS, MAY_BE_SAMPLED, DOUBTFUL_TRACE
// and COARSE_TIMESTAMPS that applies.
void trace_warnings_add(Warnings *warnings, const RowParser *parser,
                        const Normalization *normalization);

#endif
