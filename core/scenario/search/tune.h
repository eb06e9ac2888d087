// The search for the smallest whole-number settings that meet an objective: the first as low as it
// can be, then the second, and so on. More is not always better, so a miss rules out nothing else.
//
// A small range is tried in full, in rising order. A large one is sampled until a point meets the
// objective, and then each setting is lowered in turn. In both cases no setting of the answer can
// be one lower.
//
// The search leaves the runs to its caller. Each call replays it from the start over the trials so
// far, and stops where it needs new ones.
#ifndef STEPPOOL_CORE_SCENARIO_SEARCH_TUNE_H
#define STEPPOOL_CORE_SCENARIO_SEARCH_TUNE_H

#include <stdint.h>

#include "core/base/allocator.h"

enum { MAX_TUNED = 8, MAX_EXHAUSTIVE_POINTS = 400 };

// Values past the search's `count` are 0.
typedef struct {
    int64_t values[MAX_TUNED];
} TunePoint;

typedef struct {
    TunePoint point;
    bool meets;  // set by the caller, before its next call
    void *owner; // the caller's to use
} TuneTrial;

// Ready when zeroed but for the members before `trials`.
typedef struct {
    Allocator *allocator;
    size_t count;
    TunePoint low; // not negative
    TunePoint high;
    TunePoint first; // a guess, from `low` to `high`

    ARRAY(TuneTrial) trials;
    size_t judged_count; // the trials after these are new
    size_t answer;       // after TUNE_FOUND, the trial that it is
} TuneSearch;

typedef enum { TUNE_NEEDS_TRIALS, TUNE_FOUND, TUNE_NOT_FOUND, TUNE_OUT_OF_MEMORY } TuneStatus;

TuneStatus tune_search_advance(TuneSearch *search);

// Whether it tries every point, if it must.
bool tune_search_is_exhaustive(const TuneSearch *search);
void tune_search_destroy(TuneSearch *search);

#endif
