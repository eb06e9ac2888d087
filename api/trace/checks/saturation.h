// Tells whether a trace was recorded behind a limit on concurrency. A server that starts its clock
// when a thread takes the request logs no queueing at all, and a load test with fixed users sends
// nothing while they all wait. Either trace fits its own limit perfectly, whatever callers needed.
#ifndef STEPPOOL_API_TRACE_CHECKS_SATURATION_H
#define STEPPOOL_API_TRACE_CHECKS_SATURATION_H

#include "api/base/warnings.h"
#include "core/sim/recording.h"

typedef enum {
    SATURATION_NONE,
    SATURATION_FOUND,
    SATURATION_UNKNOWN, // the stamps are too coarse to tell
} SaturationVerdict;

typedef struct {
    SaturationVerdict verdict;
    // For SATURATION_FOUND: the limit, and the share of the tasks that start at it.
    int64_t concurrency;
    double share;
    bool is_filtered; // by "where", which hides a limit that the other rows shared
} Saturation;

// `is_scattered` says that coarse stamps were replaced by random ones. Returns false when memory
// runs out.
bool saturation_check(Saturation *saturation, const Recording *recording, bool is_scattered,
                      Allocator *allocator);

// Adds TRACE_SATURATED, if that was found.
void saturation_add_warning(const Saturation *saturation, Warnings *warnings);

#endif
