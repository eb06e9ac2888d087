// Sizing searches for a thread count that meets an objective, where one thread fewer does not. The
// caller asks for the next run to try, runs it, and records the result, until the search is over.
#ifndef STEPPOOL_CORE_SIM_SIZING_H
#define STEPPOOL_CORE_SIM_SIZING_H

#include "core/sim/objective.h"

// A sizing's two searches.
enum { SEARCH_AS_GIVEN, SEARCH_IF_SLOWER, SEARCH_COUNT };

// A bisection that leaves the runs to its caller. Both ends are always results that were seen, so
// the answer stands even where a bounded queue makes more threads do worse.
typedef struct {
    Objective objective;
    RunConfig run_config;
    int64_t overloaded_threads; // this many, or fewer, cannot pass
    int64_t most_threads;       // more would change nothing, or are not allowed
    int64_t likely_threads;  // if the caller sets it, the search begins here and widens its steps
    int64_t meeting_threads; // 0 while none is known
    int64_t missing_threads; // likewise
    RunResult meeting;
    RunResult missing;
} Search;

// `demand` is for the config's scale, with concurrency counted to MAX_CORE_THREADS at least.
void search_init(Search *search, const Objective *objective, const RunConfig *run_config,
                 const Demand *demand);

// Sets up the next run to try, or returns false when the search is over.
bool search_next(const Search *search, RunSetup *setup);
void search_record(Search *search, const RunResult *result);

// For a search that found a size: the fewest threads that keep up if the traffic goes on.
double search_lasting_threads(const Search *search);

// About how many runs are still to come.
double search_runs_left(const Search *search);

#endif
