// Every combination of the settings' values.
#ifndef STEPPOOL_API_STUDY_POOL_SWEEP_H
#define STEPPOOL_API_STUDY_POOL_SWEEP_H

#include "api/study/pool/settings.h"

enum { MAX_NAMED_ILLEGAL_POOLS = 20 };

// Empty when zeroed. Its memory comes from the settings' allocator.
typedef struct {
    ARRAY(RunConfig) run_configs; // the later an axis, the faster it varies
    size_t illegal_count;         // pools that were left out
    Config illegal[MAX_NAMED_ILLEGAL_POOLS];
} Sweep;

// Fails when no pool is legal, or there are too many runs. A sizing gets one pool, of one thread.
bool sweep_expand(Sweep *sweep, const Settings *settings, Problem *problem);

// Whether each run, and all together, stay within the limits on tasks.
bool sweep_check_size(const Sweep *sweep, const Settings *settings, const Workload *workload,
                      Problem *problem);

void sweep_free(Sweep *sweep, const Settings *settings);

#endif
