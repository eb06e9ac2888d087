// Works through a study on the simulation lane, on every core. A job goes to the back of the lane
// after a short turn, so a huge study delays a small one by milliseconds.
#ifndef STEPPOOL_API_SIM_CREW_H
#define STEPPOOL_API_SIM_CREW_H

#include "api/service.h"
#include "core/sim/study.h"

typedef struct Crew Crew;
typedef struct Hand Hand;

// Begins zeroed but for what its owner sets, and must not move.
struct Crew {
    // Set by the owner. The crew has the study and the allocator from crew_start to `on_end`.
    Service *service;
    Study *study;
    Allocator *allocator;
    void (*on_turn)(Crew *crew); // called from several threads at once
    void (*on_end)(Crew *crew);  // called once, and last

    Hand *hands;
    size_t hand_count;
    atomic_size_t hands_at_work;
    atomic_size_t next_part;
    _Atomic int64_t progress; // in millionths of a part
    _Atomic int64_t failure;  // the first in the order of the parts, whichever came first in time
    atomic_bool is_dismissed;
};

// Returns false when memory runs out; then nothing will be called.
bool crew_start(Crew *crew);

// Has the work end after the current slices. Thread-safe, and may come before the start.
void crew_dismiss(Crew *crew);

// From 0 to 1, and never less than before. Thread-safe.
double crew_progress(const Crew *crew);

// After `on_end`. It is SIM_UNFINISHED if the crew was dismissed.
SimStatus crew_status(const Crew *crew);

#endif
