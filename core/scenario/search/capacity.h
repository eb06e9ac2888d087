// The search for the highest load factor that meets an objective. It steps up or down until one
// factor meets it and a higher one misses, and then bisects. It leaves the runs to its caller.
#ifndef STEPPOOL_CORE_SCENARIO_SEARCH_CAPACITY_H
#define STEPPOOL_CORE_SCENARIO_SEARCH_CAPACITY_H

#include <stdbool.h>

// Ready when zeroed but for the first four.
typedef struct {
    double first; // from `least` to `most`
    double least;
    double most;
    double saturation; // where the bottleneck would be full; only a hint

    double meeting; // 0 while none is known
    double missing; // likewise
} CapacitySearch;

// The next factor to try, or 0 when the search is over.
double capacity_search_next(const CapacitySearch *search);
void capacity_search_record(CapacitySearch *search, double factor, bool meets);

// About how many runs are still to come; at least 1.
double capacity_search_runs_left(const CapacitySearch *search);

// To three significant digits.
double capacity_round(double value);

#endif
