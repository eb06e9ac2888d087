// Which pool a finished study recommends, if any. The summary, the advice and the settings to
// deploy all follow this one choice.
#ifndef STEPPOOL_API_STUDY_POOL_CHOICE_H
#define STEPPOOL_API_STUDY_POOL_CHOICE_H

#include "api/study/pool/plan.h"

typedef enum {
    SIZE_SAFE,
    SIZE_FOR_WORST_SEED, // seeds disagree, so the size is the largest that any needs
    SIZE_NONE,           // no size meets the objective
    SIZE_NO_HEADROOM,    // none does if tasks take longer
    SIZE_FALLS_BEHIND,   // the size passes only because the traffic ends
    SIZE_BY_LUCK,        // with some other seed, no size meets it with headroom
    SIZE_LOWER_BOUND,    // the trace is that of a full pool
} SizeVerdict;

typedef struct {
    SizeVerdict verdict;
    int64_t threads; // to deploy, or 0
    SeedRange range;
    // For SIZE_FALLS_BEHIND: the fewest threads that keep up, for each search.
    double lasting_threads[SEARCH_COUNT];
} SizeChoice;

SizeChoice choice_of_size(const Plan *plan);

// For a sweep: the smallest pool that meets the objective in all its runs, as its hardest run.
// Pools that miss it with other seeds come last. NULL if there is none, or no objective.
const RunResult *choice_of_run(const Study *study);

// Writes the member "deploy".
void choice_write_deploy(Buffer *out, const Plan *plan);

#endif
