// How much of a sizing's answer is chance. The searches are repeated with the seeds that follow the
// workload's own, and the sizes are compared.
#ifndef STEPPOOL_CORE_SIM_SEEDS_H
#define STEPPOOL_CORE_SIM_SEEDS_H

#include "core/base/statistics.h"
#include "core/sim/sizing.h"

enum { MAX_OTHER_SEEDS = 8 };

// The size that each other seed needs: INFINITY for none, and NAN where its run went past a limit.
typedef struct {
    size_t count;
    double threads[MAX_OTHER_SEEDS][SEARCH_COUNT];
} OtherSeeds;

// How many other seeds to try. Large workloads get fewer, and those that draw nothing get none.
size_t seeds_worth_trying(const Workload *workload, Scale scale);

// A search's size, or INFINITY.
double seeds_size_of(const Search *search);

// Over all seeds, the workload's own included.
typedef struct {
    int64_t seeds;
    Interval threads[SEARCH_COUNT];
    bool is_wide; // so that the size which the workload's own seed gives cannot be trusted
} SeedRange;

SeedRange seeds_range(const OtherSeeds *others, const Search searches[SEARCH_COUNT]);

#endif
